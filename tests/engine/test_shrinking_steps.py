"""1/sqrt(N) and 1/N^p, against sums worked out here."""

import json
from dataclasses import replace

import numpy as np
import pytest

from tdsim import api
from tdsim.cli import main
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.weights import weights_of
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import open_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Series, Study
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import plain
from tdsim.model.parameters import ALPHA

WALK = built_in("random-walk")


def frame_of(learner, episodes):
    return Simulation().frame(replace(Scene.of(WALK), learners={1: learner}).at(episodes))


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("1/SQRT(n)", "1/sqrt(N)"),
        ("1/√N", "1/sqrt(N)"),
        ("1/N^0.5", "1/sqrt(N)"),
        (" 1 / n ** .70 ", "1/N^0.7"),
        ("1/N^(2)", "1/N^2"),
        ("1/N^1.0", "1/N"),
    ],
)
def test_each_step_size_has_one_spelling(typed, kept):
    assert ALPHA.check(typed) == kept


@pytest.mark.parametrize("typed", ["1/N^p", "1/N^0", "1/N^-1", "1/N^3", "1/N^nan", "2/N"])
def test_other_schedules_are_refused(typed):
    with pytest.raises(InputError, match="must be a number from"):
        ALPHA.check(typed)


def test_true_online_refuses_them():
    with pytest.raises(InputError, match="from 0 to 1, not"):
        Learner("true-online").set("alpha", "1/sqrt(N)")


@pytest.mark.parametrize(("alpha", "power"), [("1/sqrt(N)", 0.5), ("1/N^0.7", 0.7)])
def test_td_steps_by_a_power_of_the_visits(alpha, power):
    frame = frame_of(Learner("td0", alpha), 30)
    values, visits = [0.5] * 5 + [0.0], [0] * 5
    for states, rewards in map(frame.tape.episode, range(30)):
        for state, reward, following in zip(states, rewards[1:], states[1:], strict=False):
            visits[state] += 1
            values[state] += (reward + values[following] - values[state]) / visits[state] ** power
    assert frame.track.values == pytest.approx(values[:5], abs=1e-12)
    divisor = f"√{visits[state]}" if power == 0.5 else f"{visits[state]}^{{0.7}}"
    assert f"+ 1/{divisor} ×" in plain(explain(frame).result[-1])


@pytest.mark.parametrize("updates", ["online", "offline"])
@pytest.mark.parametrize("visits", ["every", "first"])
def test_the_weights_of_the_returns_give_the_estimate(updates, visits):
    frame = frame_of(Learner("mc", "1/N^0.6", updates=updates, visits=visits), 25)
    weights = weights_of(frame, 3)[1]
    returns = [frame.tape.episode(number).rewards.sum() for number in weights.episodes]
    estimate = weights.of_episodes @ returns + 0.5 * weights.of_initial
    assert estimate == pytest.approx(frame.track.values[3], abs=1e-12)


def test_the_command_line_takes_them(tmp_path, capsys):
    (data := tmp_path / "returns.txt").write_text("A,4\nA,0\nA,6\n")
    main(["run", "--data", str(data), "--algorithm", "mc", "--alpha", "1/sqrt(N)", "--json"])
    second = 4 - 4 / 2**0.5
    wanted = second + (6 - second) / 3**0.5
    assert json.loads(capsys.readouterr().out)["values"]["A"] == pytest.approx(wanted)


def test_a_sweep_agrees_with_single_runs():
    alphas = ["1/N", "1/sqrt(N)", "1/N^0.7"]
    swept = api.sweep(WALK, Learner("td0"), alpha=", ".join(alphas), episodes=10, runs=1)
    alone = [frame_of(Learner("td0", alpha), 10).track.errors[1:].mean() for alpha in alphas]
    assert np.ravel(swept.rms_error) == pytest.approx(alone)


@pytest.mark.parametrize(("alpha", "number"), [("1/N", 1), ("1/sqrt(N)", 2), ("1/N^0.7", 2)])
def test_only_the_new_ones_need_format_2(tmp_path, alpha, number):
    scene = replace(Scene.of(WALK), learners={1: Learner("mc", alpha)})
    study = Study(WALK, 1.0, (Series(Learner("mc"), (0.1, alpha)),))
    for document in (scene, study):
        save_document(document, path := tmp_path / "saved.tdsim")
        assert path.read_text().startswith(f"format = {number}\n")
        assert alpha in repr(open_document(path))
