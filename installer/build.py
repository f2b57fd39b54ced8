"""Builds the Windows installer, on Linux: uv run installer/build.py

It holds an ordinary Python from conda-forge and the wheels that uv.lock names. A frozen program
would not do: tdsim starts child interpreters, and Numba's cache needs the source files.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
UV = os.environ.get("UV", "uv")  # 'uv run' sets it
PYTHON = "3.11"  # later ones abort under Wine 8, where the installer is tested

COMMON_LICENCES = Path("/usr/share/common-licenses")
NEEDS = {
    UV: "uv (pip install uv)",
    "micromamba": "micromamba (see mamba.readthedocs.io)",
    "makensis": "NSIS (sudo apt-get install nsis)",
}

# Windows has its own C runtime and certificates, and tdsim uses none of the others.
UNUSED_CONDA_PACKAGES = {
    "ca-certificates",
    "libsqlite",
    "packaging",
    "pip",
    "setuptools",
    "tk",
    "tzdata",
    "ucrt",
    "wheel",
}
UNUSED_IN_PYTHON = (
    "DLLs/_sqlite3.pyd",
    "DLLs/*_test*",
    "DLLs/_tkinter.pyd",
    "Lib/ensurepip",
    "Lib/idlelib",
    "Lib/lib2to3",
    "Lib/sqlite3",
    "Lib/test",
    "Lib/tkinter",
    "Lib/turtle*",
)
UNUSED_IN_WHEELS = (
    "bin",
    "numba/cuda/tests",
    "numba/tests",
    "numpy/**/tests",
    "scipy/**/tests",
    "PIL/_avif.*",
    "pyqtgraph/examples",
    "PySide6/*.exe",
    "PySide6/opengl32sw.dll",
    "PySide6/pyside6qml.*",
    ".lock",
    "tdsim-*.dist-info/direct_url.json",  # holds a path of the machine that built it
    "**/*.lib",
    "**/*.pyi",
)
# Besides the ones that tdsim imports: pyqtgraph and pytest-qt import these.
QT_MODULES = {"OpenGL", "OpenGLWidgets", "Test"}
QT_FOLDERS = {"plugins", "support"}
QT_PLUGINS = {"qwindows", "qoffscreen", "qsvg", "qsvgicon", "qgif", "qico", "qjpeg"}


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the Windows installer.")
    parser.add_argument("--quick", action="store_true", help="compress less, for a test")
    parser.add_argument("--out-dir", type=Path, default=ROOT / "dist", help="default: dist")
    options = parser.parse_args()
    if missing := [advice for tool, advice in NEEDS.items() if not shutil.which(tool)]:
        sys.exit(f"The build needs {' and '.join(missing)}.")
    if not COMMON_LICENCES.is_dir():
        sys.exit(f"The build needs Debian or Ubuntu: it takes the LGPL from {COMMON_LICENCES}.")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    options.out_dir.mkdir(parents=True, exist_ok=True)
    installer = options.out_dir.resolve() / f"tdsim-{project['version']}-setup.exe"
    with tempfile.TemporaryDirectory(prefix="tdsim-installer-") as name:
        scratch = Path(name)
        python = scratch / "tdsim-python"
        packages = python / "Lib" / "site-packages"
        conda_packages = add_interpreter(python, scratch / "conda")
        add_wheels(packages, scratch)
        remove(packages, UNUSED_IN_WHEELS)
        prune_qt(packages / "PySide6")
        shutil.copy(HERE / "start.py", python)
        Image.open(ROOT / "resources" / "icon.png").save(python / "tdsim.ico")
        compile_bytecode(python)
        notices = "\n".join(licences(conda_packages, packages))
        (scratch / "LICENCES.txt").write_text(notices, encoding="utf-8-sig", newline="\r\n")
        size = sum(file.stat().st_size for file in python.rglob("*"))
        defines = {
            "SOURCE": scratch,
            "OUTPUT": installer,
            "VERSION": project["version"],
            "PYTHON_DLL": f"python{PYTHON.replace('.', '')}.dll",
            "KILOBYTES": size // 1024,
            "COMPRESSOR": "zlib" if options.quick else "/SOLID lzma",
        }
        run("makensis", "-V2", *(f"-D{k}={v}" for k, v in defines.items()), HERE / "tdsim.nsi")
    print(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB, {size / 1e6:.0f} MB installed")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT)


def remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for path in sorted(folder.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def add_interpreter(python: Path, conda: Path) -> list[dict]:
    """Returns conda's records of the packages that it took."""
    channel = ("--platform", "win-64", "--override-channels", "-c", "conda-forge")
    run("micromamba", "create", "-qy", "-p", conda, *channel, f"python={PYTHON}")
    records = [json.loads(file.read_bytes()) for file in sorted(conda.glob("conda-meta/*.json"))]
    records = [record for record in records if record["name"] not in UNUSED_CONDA_PACKAGES]
    for file in (Path(name) for record in records for name in record["files"]):
        is_library = file.parts[0] in ("Lib", "DLLs") and file.suffix != ".pyc"
        if is_library or (len(file.parts) == 1 and file.suffix in (".exe", ".dll")):
            target = python / file
        elif file.match("Library/bin/*.dll") and not (conda / file.name).exists():
            target = python / "DLLs" / file.name  # found there without conda's PATH
        else:
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(conda / file, target)
    remove(python, UNUSED_IN_PYTHON)
    return records


def add_wheels(packages: Path, scratch: Path) -> None:
    locked = scratch / "locked.txt"
    run(
        UV,
        "export",
        "-q",
        "--locked",
        "--no-dev",
        "--all-extras",
        "--no-emit-project",
        "-o",
        locked,
    )
    run(UV, "build", "-q", "--out-dir", scratch)
    install = (UV, "pip", "install", "-q", "--no-deps", "--no-compile-bytecode", "--link-mode=copy")
    target = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON)
    for wheels in (("-r", locked), scratch.glob("*.whl")):
        run(*install, *target, "--only-binary", ":all:", "--target", packages, *wheels)


def prune_qt(qt: Path) -> None:
    source = "\n".join(file.read_text(encoding="utf-8") for file in ROOT.glob("tdsim/**/*.py"))
    used = QT_MODULES | set(re.findall(r"PySide6\.Qt(\w+)", source))
    for path in list(qt.iterdir()):
        module = re.fullmatch(r"Qt6?(\w+)\.(dll|pyd)", path.name)
        if module and module[1] not in used:
            path.unlink()
        elif path.is_dir() and path.name not in QT_FOLDERS:
            shutil.rmtree(path)
    for plugin in list(qt.glob("plugins/*/*")):
        if plugin.stem not in QT_PLUGINS:
            plugin.unlink()


def compile_bytecode(python: Path) -> None:
    """Or the first start pays for it. Hashes stay true where installing changes files' times."""
    interpreter = (UV, "run", "-q", "--no-project", "--isolated", "--python", PYTHON, "python")
    how = ("-q", "--invalidation-mode", "checked-hash", "-s", python)
    run(*interpreter, "-W", "ignore", "-m", "compileall", *how, python / "Lib")


def licences(conda_packages: list[dict], packages: Path) -> Iterator[str]:
    yield (HERE / "notices.txt").read_text(encoding="utf-8")
    for record in conda_packages:
        files = Path(record["extracted_package_dir"], "info", "licenses").rglob("*")
        yield section(f"{record['name']} {record['version']}: {record['license']}", files)
    for wheel in sorted(distributions(path=[str(packages)]), key=lambda wheel: wheel.name.lower()):
        stated = wheel.metadata.get("License-Expression") or wheel.metadata.get("License")
        named = re.compile(r"licen[cs]e|copying|notice|^OFL", re.IGNORECASE)
        files = (Path(file.locate()) for file in wheel.files if named.search(file.name))
        title = f"{wheel.name} {wheel.version}" + (f": {stated.splitlines()[0]}" if stated else "")
        yield section(title, files)
    for name in ("LGPL-3", "GPL-3"):
        yield section(f"{name}, for Qt and PySide6", [COMMON_LICENCES / name])


def section(title: str, files: Iterator[Path] | list[Path]) -> str:
    texts = (
        file.read_text(encoding="utf-8", errors="replace")
        for file in sorted(files)
        if file.is_file() and file.suffix.lower() not in (".py", ".rtf", ".docx")
    )
    return "\n".join(["=" * 78, title, "=" * 78, *texts, ""])


if __name__ == "__main__":
    main()
