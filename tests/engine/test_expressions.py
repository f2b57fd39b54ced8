import pytest

from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.expressions import evaluate, fill
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner

TRIP = Scene.of(built_in("driving-home"))
CONTEXT = PageContext(TRIP, TRIP.at(1), Simulation())


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 ** 2 - -1", 20),
        ("1 < 2 <= 2 and not 3 == 4", True),
        ("'a' if near(0.1 + 0.2, 0.3) else 'b'", "a"),
        ("value('office')", 30),
        ("after(value('office'))", 40),
        ("after(value('office', learner=2))", 43),
        ("value('office', episodes=1, alpha=0.5)", 35),
        ("given(delta(), steps=2)", -5),
        ("given(trace('office'), algorithm='td-lambda', lam=0.5, steps=3)", 0.25),
        ("truth('side road')", 10),
        ("full_return(1, gamma=0.5)", 15 + 5 + 2.5 + 0.375),
        ("path(steps=2)", "office, 5, car, 15, highway exit"),
        ("mean_value('car', episodes=1)", 30),
        ("after(state())", ""),
    ],
)
def test_values(expression, expected):
    assert evaluate(expression, CONTEXT) == expected


def test_a_learner_that_diverges_is_behind_and_without_truth_nobody_is():
    learners = {1: Learner("td0"), 2: Learner("td-lambda", alpha=1, lam=1)}
    race = Scene(built_in("random-walk-19"), 1, learners, 30).at(30)
    assert evaluate("ahead(2, 5)", PageContext(race, race, Simulation())) == 1
    assert evaluate("ahead(1, 5, learner=2)", PageContext(race, race, Simulation())) == 0
    data = Scene.of(built_in("ab")).at(8)
    with pytest.raises(InputError, match="no true values"):
        evaluate("ahead(2, 5)", PageContext(data, data, Simulation()))


def test_numbers_are_filled_in_as_asked():
    text = r"\frac{1}{ {{ 1/3 }} } {{ 0.125 }} {{ -1/3 | 3 }} {{ 0.256 | % }} {{ 1e4 }}"
    assert fill(text, CONTEXT) == r"\frac{1}{ 0.33 } 0.125 −0.333 26% 10,000"


@pytest.mark.parametrize(
    "expression",
    [
        "open('a')",
        "value.__globals__",
        "[1]",
        "(lambda: 1)()",
        "9 ** 9 ** 9",
        "'a' * 1e9",
        "1 / 0",
        "value('nowhere')",
        "value()",
        "value('car', learner=3)",
        "mean_error(1e6, episodes=1e6)",
        "(" * 900,
        "None",
    ],
)
def test_anything_else_is_refused(expression):
    with pytest.raises(InputError):
        evaluate(expression, CONTEXT)
