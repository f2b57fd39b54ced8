import tomllib

from tests.support import ROOT


def test_every_package_is_listed_for_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = (file.parent.relative_to(ROOT) for file in (ROOT / "tdsim").rglob("*.py"))
    found = {".".join(folder.parts) for folder in folders} | {"tdsim_docs", "tdsim_resources"}
    assert set(settings["tool"]["setuptools"]["packages"]) == found
