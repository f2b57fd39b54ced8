"""What lessons ask of a control scene, against values worked out by hand."""

import pytest

from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.expressions import evaluate
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import parse_document
from tdsim.model.errors import InputError

# A corridor of two cells and an end. The first episode is steered: left, right, right.
CORRIDOR = """format = 2
[scene]
environment = { grid = { rows = 1, columns = 3, start = "r0c0", terminals = ["r0c2"] } }
learners = [{ algorithm = "sarsa-lambda", alpha = 1, lambda = 0.5, epsilon = 0 }]
steered = [{ episode = 1, actions = [3, 1, 1] }]
episodes = 1
"""


def ask(expression):
    scene = parse_document(CORRIDOR)
    return evaluate(expression, PageContext(scene, scene, Simulation()))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('q("r0c0", "left")', -1.75),
        ('q("r0c0", "right")', -1.5),
        ('pair_trace("r0c0", "left")', 0.25),
        ('optimal_q("r0c0", "left")', -3),
        ("action(0)", "left"),
        ('greedy("r0c0")', "up or down"),
        ('tries("r0c0", "right")', 1),
        ('tries("r0c0", "right", episodes=0, steps=1)', 0),
        ("pairs_changed()", 3),
        ("greedy_steps()", float("inf")),
        ('greedy_passes("r0c1")', False),
        ("greedy_steps(episodes=50, lam=0)", 2),
        ("optimal_share(episodes=50, lam=0)", 1),
        ("mean_return(3, episodes=50, lam=0)", -2),
        ("mean_steps(3, episodes=50, lam=0)", 2),
        ("false_starts(3, episodes=50, lam=0)", 0),
        ('mean_q("r0c1", "right", 3)', -1),
    ],
)
def test_a_quantity_has_its_value(expression, expected):
    assert ask(expression) == expected


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ('q("r0c0", "jump")', "no action 'jump'"),
        ("action(3)", "no action at time 3"),
        ("mean_return(episodes=0)", "no episode is complete"),
        ('trace("r0c0")', "evaluates a policy"),
    ],
)
def test_a_question_without_an_answer_names_the_cause(expression, cause):
    with pytest.raises(InputError, match=cause):
        ask(expression)
