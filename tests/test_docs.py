"""The docs' examples run. formats.md, python.md and teaching.md have tests of their own."""

import re
import shlex

import pytest

from tdsim.cli import main
from tdsim.engine.lessons.quantities import QUANTITIES
from tdsim.model.environments import ALL_RECIPES
from tdsim.model.learners import ALL_ALGORITHMS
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
        for name in ("manual.md", "study.md")
        for block in blocks(name, "sh")
        for line in block.replace("\\\n", "").splitlines()
    ],
)
def test_a_command_runs(line, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(line)[1:]) == 0


@pytest.mark.parametrize(
    "text", blocks("scenes-and-lessons.md", "toml"), ids=["scene", "study", "lesson", "lecture"]
)
def test_a_file_opens_and_draws(text, tmp_path, qapp):
    (tmp_path / "a.tdsim").write_text(text, encoding="utf-8")
    assert main(["render", str(tmp_path / "a.tdsim"), "-o", str(tmp_path / "a.png")]) == 0


def test_every_environment_algorithm_and_lesson_function_is_documented():
    assert all(f"`{name}`" in text_of("model.md") for name in (*ALL_RECIPES, *ALL_ALGORITHMS))
    assert all(f"`{name}(" in text_of("scenes-and-lessons.md") for name in QUANTITIES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text(encoding="utf-8"))  # code holds no links
    links = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
