"""The docs' examples run. formats.md, python.md and teaching.md have tests of their own."""

import re
import shlex
from contextlib import suppress

import pytest

import tdsim
from tdsim.cli import main
from tdsim.engine.lessons.quantities import QUANTITIES
from tdsim.model.environments import ALL_RECIPES
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.ui.panels import PANELS
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", text_of(name), re.DOTALL)


@pytest.mark.parametrize(
    "line",
    [
        line
        for name in ("commands.md", "own-algorithm.md")
        for block in blocks(name, "sh")
        for line in block.splitlines()
    ],
)
def test_a_command_runs(line, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(line)[1:]) == 0


def test_the_homework_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ids.csv").write_text("ab12\n")
    [block] = blocks("homework.md", "sh")
    assert [main(shlex.split(line)[1:]) for line in block.splitlines()] == [0, 0, 0]


@pytest.mark.parametrize(
    "text", blocks("scenes-and-lessons.md", "toml"), ids=["scene", "study", "lesson", "lecture"]
)
def test_a_file_opens_and_draws(text, tmp_path, qapp):
    (tmp_path / "a.tdsim").write_text(text, encoding="utf-8")
    assert main(["render", str(tmp_path / "a.tdsim"), "-o", str(tmp_path / "a.png")]) == 0


def test_every_environment_algorithm_and_lesson_function_is_documented():
    assert all(f"`{name}`" in text_of("model.md") for name in (*ALL_RECIPES, *ALL_ALGORITHMS))
    assert all(f"`{name}(" in text_of("scenes-and-lessons.md") for name in QUANTITIES)


def test_every_panel_and_python_name_is_documented():
    assert [name for name in PANELS if f"`{name}`" not in text_of("scenes-and-lessons.md")] == []
    python = text_of("python.md")
    assert [name for name in tdsim.__all__ if not re.search(rf"[`.]{name}\b", python)] == []


def test_every_option_of_run_is_documented(capsys):
    with suppress(SystemExit):
        main(["run", "--help"])
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    assert "--alpha" in options
    assert options - set(re.findall(r"--[a-z-]+", text_of("commands.md"))) == set()


def anchors_in(page):
    """As a Git host makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text(encoding="utf-8"))  # code holds no links
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.is_file()
        assert not path.startswith(".."), "an installed tdsim's Help has only docs/"
        assert not anchor or anchor in anchors_in(target)
