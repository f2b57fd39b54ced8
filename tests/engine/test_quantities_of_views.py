from dataclasses import replace

import pytest

from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.expressions import evaluate
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError, NoAnswerError
from tdsim.model.learning.learner import Learner

LEARNER = Learner("td-lambda", alpha=0.5, lam=0.5, n=2, updates="offline")


def ask(environment, expression, state=None):
    scene = replace(Scene.of(built_in(environment)).with_learner(1, LEARNER), state=state)
    return evaluate(expression, PageContext(scene, scene.at(1), Simulation()))


@pytest.mark.parametrize(
    ("state", "expression", "expected"),
    [
        ("E", "target_mean('td')", 0.75),  # 1 or 0.5, evenly
        ("E", "target_variance('td')", 1 / 16),
        ("E", "target_bias('td')", 0.75 - 5 / 6),
        ("E", "target_variance('mc')", 5 / 36),
        ("E", "target_bias('mc')", 0),
        ("D", "target_mean('n-step')", 0.625),  # 1 after two steps right, or else 0.5
        ("D", "target_mean('lambda', lam=0)", 0.5),
        ("D", "target_mean('lambda', lam=1)", 4 / 6),
    ],
)
def test_targets_on_the_untrained_walk(state, expression, expected):
    assert ask("random-walk", expression, state) == pytest.approx(expected)


# The trip's legs take 5, 15, 10, 10 and 3 minutes, and V begins at 30, 35, 15, 10 and 3.
@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("n_step_return(0, 1)", 40),
        ("after(n_step_return(0, 2))", 35),
        ("n_step_return(1, 2, gamma=0.5)", 15 + 5 + 2.5),
        ("n_step_return(0, 99)", 43),
        ("return_weight(0, 2)", 0.25),
        ("return_weight(2, 3)", 0.25),
        ("return_weight(2, 4)", 0),
        ("lambda_return(0)", 40 / 2 + 35 / 4 + 40 / 8 + 43 / 8),
        ("half_life(lam=0.25)", 0.5),
        ("forward_total('office', steps=1)", 0.5 * 9.125),
        ("backward_total('office', steps=1)", 0.5 * 10),
        ("gap(steps=1)", 0.5 * 0.875),
        ("after(backward_total('office'))", 0.5 * (10 - 5 / 2 + 5 / 4 + 3 / 8)),
        ("after(gap())", 0),
    ],
)
def test_returns_and_totals_on_the_drive_home(expression, expected):
    assert ask("driving-home", expression) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("environment", "expression", "cause"),
    [
        ("random-walk", "target_mean('dp')", "kind must be mc, td"),
        ("driving-home", "lambda_return(5)", "no return from time 5"),
        ("driving-home", "n_step_return(0, 0)", "n must be a whole number"),
        ("gridworld-continuing", "target_mean('mc')", "may never end"),
    ],
)
def test_a_question_without_an_answer_says_why(environment, expression, cause):
    with pytest.raises((InputError, NoAnswerError), match=cause):
        ask(environment, expression)
