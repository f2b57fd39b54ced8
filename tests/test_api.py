import doctest
import subprocess
import sys

import numpy as np
import pytest

import tdsim
from tdsim import Learner
from tests.support import ROOT

WALK = tdsim.environment("random-walk")


def printed_by(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_documented_examples_hold():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8")
    assert failed == 0 and tried > 15


def test_small_jobs_import_neither_qt_nor_numba():
    assert (
        printed_by("""
import sys, tdsim
print("numpy" in sys.modules)
from tdsim import *
sweep(environment("loop"), Learner(), alpha=[0.1, 0.2])
print("PySide6" in sys.modules, "numba" in sys.modules)
""")
        == ["False"] * 3
    )


def test_many_small_runs_are_compiled():
    assert (
        printed_by("""
import tdsim
from tdsim.engine.compiling.compiler import Kernel
tdsim.run(tdsim.environment("random-walk"), tdsim.Learner(), episodes=10, runs=1000)
print(Kernel.ALL["sample"].loaded, Kernel.ALL["replay-td0"].loaded)
""")
        == ["True"] * 2
    )


@pytest.mark.parametrize(
    "episodes",
    [
        "1,0,2,1\n1,1,2",
        [[1, 0, 2, 1], (1, 1, 2)],
        [[(1, 0), (2, 1)], [(1, 1), 2]],
        iter([np.array([[1, 0.0], [2, 1]]), np.array([1, 1.0, 2])]),
    ],
)
def test_episodes_come_in_several_forms(episodes):
    result = tdsim.run(tdsim.from_episodes(episodes), Learner("td0", 0.5))
    assert (result.states, result.values.tolist()) == (("1", "2"), [0.75, 0.5])


def test_curves_can_be_measured_at_chosen_episodes():
    every, some = (tdsim.curves(WALK, Learner(), runs=2, at=at) for at in (None, [40, 7]))
    assert some.episodes.tolist() == [7, 40]
    assert some.values.tolist() == every.values[:, [7, 40]].tolist()


def test_a_sweep_names_its_axes_and_reports_progress():
    shares = []
    grid = tdsim.sweep(
        WALK, Learner("n-step"), alpha=[0.3, 0.1], n=[8, 2, 1], progress=shares.append
    )
    assert (grid.alphas.tolist(), grid.lookaheads.tolist()) == ([0.3, 0.1], [8, 2, 1])
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tdsim.run(WALK, Learner("td0", alpha=5)), "alpha must be"),
        (lambda: tdsim.run(WALK, Learner("td0", alpha=None)), "alpha must be"),
        (lambda: tdsim.run(WALK, Learner("n-step", n=0)), "n must be"),
        (lambda: tdsim.run(WALK, Learner("td-lambda", updates="batch")), "updates must be"),
        (lambda: tdsim.run(WALK, "td0"), "must be a Learner"),
        (lambda: tdsim.run("random-walk", Learner()), "env must come from"),
        (lambda: tdsim.true_values("random-walk"), "env must come from"),
        (lambda: tdsim.run(WALK, Learner(), episodes=10**6, runs=10**6), "fewer runs"),
        (lambda: tdsim.curves(WALK, []), "at least one learner"),
        (lambda: tdsim.curves(WALK, Learner(), at=[101]), "at must be"),
        (lambda: tdsim.curves(WALK, Learner(), episodes=2 * 10**6), "fewer episodes"),
        (lambda: tdsim.sweep(WALK, Learner(), alpha=[]), "empty"),
        (lambda: tdsim.sweep(WALK, Learner("n-step"), lam=[0.5]), "does not use lambda"),
        (lambda: tdsim.sweep(WALK, Learner(), threads=0), "threads must be"),
        (lambda: tdsim.sweep(tdsim.environment("ab"), Learner()).best, "no true values"),
        (lambda: tdsim.from_episodes([]), "no episodes"),
        (lambda: tdsim.from_episodes(["A", 0]), "episode 1: must be a list"),
        (lambda: tdsim.from_episodes([["A", 0], ["A", "B"]]), "episode 2: 'B' stands where"),
        (lambda: tdsim.from_episodes([[("A", 0), ("B", 1, 2)]]), "steps must be alike"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(call, cause):
    with pytest.raises(tdsim.InputError, match=cause):
        call()


@pytest.mark.parametrize("learner", [Learner(updates="batch"), Learner(), Learner("sarsa")])
def test_a_run_measured_at_some_episodes_has_the_whole_runs_numbers_there(learner):
    world = tdsim.environment("gridworld")
    whole, some = (tdsim.run(world, learner, episodes=30, at=at) for at in (None, [7]))
    np.testing.assert_allclose(some.rms_error, whole.rms_error[[0, 7, 30]])
    np.testing.assert_array_equal(some.values, whole.values)
    if learner.algorithm == "sarsa":
        np.testing.assert_allclose(some.steps, [whole.steps[:7].mean(), whole.steps[7:].mean()])


def test_a_run_contains_the_states_that_it_can_be_indexed_by():
    result = tdsim.run(tdsim.environment("random-walk"), Learner())
    assert [state in result for state in ("C", 4, "F", 5, 0.5)] == [True, True, False, False, False]
