"""What docs/teaching.md says of the lessons and of each exercise's file."""

import re
from dataclasses import replace

import pytest

from tdsim import api
from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.expressions import evaluate
from tdsim.engine.simulation import Simulation
from tdsim.files.course import find_lecture, find_lesson
from tdsim.files.saved.documents import open_document, open_lesson
from tests.support import ROOT

GUIDE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
EXERCISES = ROOT / "resources" / "exercises"


def exercise(number):
    return open_document(EXERCISES / f"{number}.tdsim")


def best_errors(study, series):
    """For each n, at its best α."""
    return api.sweep(
        study.environment,
        series.learner,
        alpha=series.alphas,
        n=series.lookaheads or None,
        gamma=study.gamma,
        episodes=study.episodes,
        runs=study.runs,
        seed=study.seed,
    ).rms_error.min(axis=1)


def test_it_names_every_file_and_only_pages_that_exist():
    assert set(re.findall(r"`([\d.]+tdsim)`", GUIDE)) == {path.name for path in EXERCISES.iterdir()}
    cited = re.findall(r"(\d+)\.(\d) \*([^*]+)\*", GUIDE)
    lessons = {number: open_lesson(find_lesson(number)) for number in {each[0] for each in cited}}
    assert cited
    for number, page, title in cited:
        assert lessons[number].pages[int(page) - 1].title == title


@pytest.mark.parametrize(("lecture", "minutes"), [("prediction", 55), ("control", 50)])
def test_a_plan_covers_every_slide_once_in_its_time(lecture, minutes):
    [plan] = (part for part in GUIDE.split("\n## ") if part.startswith(f"A {minutes}-minute"))
    rows = [[*map(int, row)] for row in re.findall(r"\| (\d+)–(\d+) \| (\d+)–(\d+) \|", plan)]
    slides = open_document(find_lecture(lecture)).slides
    assert [m for start, end, _, _ in rows for m in range(start, end)] == list(range(minutes))
    assert [s for *_, first, last in rows for s in range(first - 1, last)] == [*range(len(slides))]


@pytest.mark.parametrize(
    ("number", "claim"),
    [
        ("6.1", "near(gap(), 0) and abs(forward_total('C')) > 0.1"),
        ("6.1", "near(value('C'), value('C', algorithm='mc'))"),
        ("6.1", "gap(updates='online') > 10 * gap(updates='online', alpha=0.02) > 0"),
        ("6.2", "target_bias('td') == target_bias('mc') == 0"),
        ("6.2", "near(target_variance('td'), 4) and near(target_variance('mc'), 54)"),
        ("6.3", "state(length() - 1) == 'A' and near(value('A'), 0.45)"),
        ("6.3", "value('B') == value('C') == value('D') == value('E') == 0.5"),
        ("6.6", "error(learner=1) < 1e-6 < error(learner=2) < 0.1"),
        ("7.1", "delta() == 10"),
        ("7.1", "given(delta(steps=1) == 10 and delta(steps=2) == -5 and delta() == 5, learner=2)"),
    ],
)
def test_a_scene_shows_what_the_guide_says(number, claim):
    scene = exercise(number)
    assert evaluate(claim, PageContext(scene, scene, Simulation()))


@pytest.mark.parametrize("number", ["6.4", "7.2"])
def test_the_first_method_is_clearly_better_at_its_best(number):
    study = exercise(number)
    [first], [second] = (best_errors(study, series) for series in study.series)
    assert first < 0.8 * second


def test_the_dip_depends_on_the_initial_value():
    study = exercise("6.5")
    marks = [25, 50, 75, study.episodes]
    curves = api.curves(study.environment, study.learners, runs=study.runs, at=marks)
    from_half, from_zero = curves.rms_error
    assert from_half[0] < from_half[-1] - 0.008
    assert from_zero.min() > from_zero[-1] - 0.003
    assert from_zero[-1] == pytest.approx(from_half[-1], abs=0.003)


def test_the_best_n_depends_on_the_length_and_the_left_reward():
    study = exercise("7.3")
    [series] = study.series

    def best_n(length, left):
        walk = api.environment("random-walk-19", length=length, **{"left-reward": left})
        return series.lookaheads[best_errors(replace(study, environment=walk), series).argmin()]

    assert series.lookaheads[best_errors(study, series).argmin()] == 1 < best_n(5, 0)
    assert best_n(19, -1) == 4 < best_n(19, 0)


def test_the_half_life_is_marked_on_its_page():
    scene = open_lesson(find_lesson("11")).pages[1].result
    assert scene.shows("returns")
    assert evaluate("near(half_life(), 3.11, 0.005)", PageContext(scene, scene, Simulation()))
