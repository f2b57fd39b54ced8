"""Whoever checks the arithmetic of "This update" finds every = true, and every ≈ needed."""

import math
import re
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

import pytest

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import (
    LEFT_OUT,
    Printed,
    as_brief,
    as_figure,
    brief,
    discounted,
    figure,
    plain,
)

F, B = as_figure, as_brief


@pytest.mark.parametrize(
    ("numbers", "result", "line"),
    [
        (F(1 / 3) + F(1 / 3), 2 / 3, "0.333 + 0.333 ≈ 0.667"),
        (F(0.333) + F(0.333), 0.666, "0.333 + 0.333 = 0.666"),
        (F(0.5) + B(0.1) * F(-0.237), 0.4763, "0.500 + 0.1 × (−0.237) = 0.476"),
        (F(0) + B(0.5) * F(0.125), 0.06251, "0.000 + 0.5 × 0.125 = 0.063"),
        (F(0) + B(0.5) * F(0.125), 0.06249, "0.000 + 0.5 × 0.125 ≈ 0.062"),
        (F(0) + B(0.5) * F(-0.125), -0.06251, "0.000 + 0.5 × (−0.125) = −0.063"),
        (F(9.999) + Printed("1/3", 1 / 3) * F(0.01), 10.002, "9.999 + 1/3 × 0.010 = 10.00"),
        (B(1) + discounted(B(4), 0.5, 2) - F(-1), 3, "1 + 0.5^{2} × 4 − (−1.000) = 3.000"),
        (B(0.5).times_sum(B(0.2) * F(1) + F(2)), 1.1, "0.5 [0.2 × 1.000 + 2.000] = 1.100"),
        (B(1 / 3) * F(9000), 3000, "0.3333 × 9000 = 3000"),
        (B(1 / 3) * F(90000), 30000, "0.3333 × 90000 ≈ 30000"),
        (F(1.2e5) + B(1e-5) * F(4e9), 1.6e5, "1.2e5 + 1e−05 × 4.0e9 = 1.6e5"),
        (F(1.24e5) + F(1.24e5), 2.48e5, "1.2e5 + 1.2e5 ≈ 2.5e5"),
        (B(1) + LEFT_OUT + B(1) - F(0), 7, "1 + … + 1 − 0.000 = 7.000"),
        (F(math.inf) + B(0.1) * F(math.nan), math.nan, "– + 0.1 × – = –"),
    ],
)
def test_worked_cases(numbers, result, line):
    assert plain(f"{numbers.text} {numbers.sign_before(result)}{figure(result)}") == line


def by_calculator(numbers, result):
    for printed, python in {
        "−": "-",
        "×": "*",
        " [": "*(",
        "]": ")",
        "^{": "**(",
        "}": ")",
    }.items():
        numbers, result = numbers.replace(printed, python), result.replace(printed, python)
    exact = eval(re.sub(r"[\d.]+(e-?\d+)?", r"Decimal('\g<0>')", numbers))
    return round(exact, 15).quantize(Decimal(result), ROUND_HALF_UP) == Decimal(result)


@pytest.mark.parametrize(
    "learner",
    [
        Learner("td0", "1/N"),
        Learner("n-step", 0.3, n=3),
        Learner("lambda-return", 0.3),
        Learner("td-lambda", 0.3, updates="offline"),
        Learner("true-online", 0.3),
        Learner("td0", updates="batch"),
    ],
    ids=lambda learner: learner.title,
)
def test_each_sign_agrees_with_a_calculator(learner):
    simulation, signs = Simulation(), set()
    scene = replace(Scene.of(built_in("student")), gamma=0.9, learners={1: learner}).at(5)
    for step in range(80):
        onwards = scene.at(step + 1) if learner.is_batch else scene.stepped(1)
        frame = simulation.frame(replace(onwards, inspected=step % 3))
        scene, shown = frame.scene, explain(frame)
        lines = [plain(line) for line in shown.working[1:] + shown.result[-1:]]
        if learner.is_batch and lines:
            lines = [lines[0] + lines[1].partition(")")[2]]
        for line in lines:
            if "…" not in line:
                numbers, sign, result = re.search("[=←] (.*) ([=≈]) (.*)", line).groups()
                assert (sign == "=") == by_calculator(numbers, result), line
                signs.add(sign)
    assert signs == {"=", "≈"}


def test_a_reward_or_setting_is_shown_whole_where_it_is_short():
    numbers = (1250.5, -12345.5, 0.99999, 0.1 + 0.2, 1 / 3, -0.0)
    assert list(map(brief, numbers)) == ["1250.5", "−12345.5", "0.99999", "0.3", "0.3333", "0"]


def test_a_sum_with_terms_left_out_is_checked_too():
    """On the walk only the last reward counts, so the terms in view give the whole return."""
    scene = replace(Scene.of(built_in("random-walk")), gamma=0.9, learners={1: Learner("mc")})
    simulation, signs = Simulation(), set()
    for episodes in range(1, 60):
        line = plain(explain(simulation.frame(scene.at(episodes))).working[1])
        if "…" in line:
            numbers, sign, result = re.search("= (.*) ([=≈]) (.*)", line).groups()
            assert (sign == "=") == by_calculator(numbers.replace("…", "0"), result), line
            signs.add(sign)
    assert signs == {"=", "≈"}


def test_a_tiny_step_that_tips_the_rounding_is_shown_with_more_digits():
    def first_update(initial):
        learners = {1: Learner("td0", 0.001, initial=initial)}
        scene = replace(Scene.of(built_in("random-walk")), gamma=0.9, learners=learners)
        return plain(explain(Simulation().frame(scene.at(0, 1))).result[-1])

    assert first_update(0.7554) == "V(C) ← 0.755 + 0.001 × (−0.076) = 0.755"
    assert first_update(0.75552) == "V(C) ← 0.75552 + 0.001 × (−0.07555) = 0.75544"
    assert first_update(12.3455) == "V(C) ← 12.3455 + 0.001 × (−1.23455) = 12.3443"
