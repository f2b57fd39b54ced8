"""Returns, the two views and backup diagrams, against the real learners and worked cases."""

from dataclasses import replace

import numpy as np
import pytest

from tdsim.engine.analysis.backup import backup_of
from tdsim.engine.analysis.equivalence import Case, equivalence_of
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.returns import returns_of
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.learner import Learner, OwnCode
from tdsim.model.learning.online_lambda_return import LONGEST_EPISODE
from tdsim.model.learning.unified_map import Place, moved_along, place_of
from tdsim.model.notation.formula import plain
from tdsim.model.parameters import LAMBDA, N
from tests.support import data

WALK = built_in("random-walk")


def frame(environment, learner, episodes, steps=0, **changes):
    scene = replace(Scene.of(environment), learners={1: learner}, **changes)
    return Simulation().frame(scene.at(episodes, steps))


def test_returns_and_weights_of_a_worked_episode():
    learner = Learner("mc", lam=0.5, initial=10)
    found = returns_of(frame(data("A,1,B,2,C,4"), learner, 1, gamma=0.5))
    assert found.returns.tolist() == [1 + 5, 1 + 1 + 2.5, 1 + 1 + 1]
    assert found.weights.tolist() == [0.5, 0.25, 0.25]
    assert (found.lambda_return, found.half_life, found.unknown) == (4.875, 1, 0)


@pytest.mark.parametrize("lam", [0, 0.7, 1])
@pytest.mark.parametrize("name", ["random-walk", "student", "gridworld-continuing"])
def test_the_weighted_sum_is_the_target_of_the_lambda_return_learner(name, lam):
    shown = frame(built_in(name), Learner("lambda-return", lam=lam), 4)
    targets = shown.track.log.comparisons["target"]
    assert len(targets) == shown.episode.steps
    for moment, target in enumerate(targets):
        found = returns_of(replace(shown, scene=replace(shown.scene, moment=moment)))
        assert found.lambda_return == pytest.approx(target, abs=1e-10)
        assert found.weights.sum() == pytest.approx(1)


def test_mid_episode_the_rest_is_unknown_and_the_moment_is_clamped():
    found = returns_of(frame(WALK, Learner("td0", lam=0.8), 0, 3, moment=99))
    assert (found.moment, len(found.returns), found.lambda_return) == (2, 1, None)
    assert (found.weights[0], found.unknown) == pytest.approx((0.2, 0.8))


@pytest.mark.parametrize("alpha", [0.1, "1/N"])
@pytest.mark.parametrize("name", ["random-walk", "gridworld-continuing"])
def test_offline_the_views_meet_at_the_end_on_what_the_learner_did(name, alpha):
    learner = Learner("td-lambda", alpha, updates="offline")
    ended = frame(built_in(name), learner, 3)
    found = equivalence_of(ended)
    assert found.agree
    assert found.forward == pytest.approx(ended.track.values - ended.track.start.values, abs=1e-12)
    assert not equivalence_of(frame(built_in(name), learner, 2, 1)).agree


def test_the_totals_build_up_as_worked_by_hand():
    learner = Learner("td-lambda", 0.5, lam=0.5, updates="offline")
    steps = [equivalence_of(frame(data("A,0,B,4"), learner, 0, step)) for step in range(3)]
    assert [each.forward.tolist() for each in steps] == [[0, 0], [1, 0], [1, 2]]
    assert [each.backward.tolist() for each in steps] == [[0, 0], [0, 0], [1, 2]]


def test_online_each_view_is_its_real_learner_and_they_differ():
    found = equivalence_of(frame(WALK, Learner("td0", lam=0.9), 1))
    for totals, algorithm in ((found.forward, "lambda-return"), (found.backward, "td-lambda")):
        values = frame(WALK, Learner(algorithm, lam=0.9), 1).track.values
        assert totals == pytest.approx(values - 0.5)
    assert found.gap > 1e-3


@pytest.mark.parametrize("features", ["groups:2", "tiles:2x3"])
def test_features_that_a_method_ignores_stay_out_of_both_views(features):
    learner = Learner("dp", 0.5, lam=0.5, features=features)
    found = equivalence_of(frame(WALK, learner, 1))
    plain = equivalence_of(frame(WALK, replace(learner, features=None), 1))
    assert plain.largest > 0
    assert found.forward.tolist() == plain.forward.tolist()
    assert found.backward.tolist() == plain.backward.tolist()


def test_beside_a_method_without_ratios_neither_view_has_any():
    found = equivalence_of(frame(built_in("baird"), Learner("dp", initial=1.0), 0, 1, gamma=0.5))
    assert sorted(found.backward) == pytest.approx([-0.05] + [0] * 6)  # α (0 + γ − 1)


def test_beside_own_code_both_views_are_the_built_in_ones(tmp_path):
    idle = OwnCode(tmp_path / "idle.py", "def learn(values, episode, parameters): pass")
    learner = Learner("td-lambda", 0.5, lam=0.5, updates="offline", code=idle)
    found = equivalence_of(frame(data("A,0,B,4"), learner, 1))
    assert found.forward.tolist() == found.backward.tolist() == [1, 2]


def test_with_features_the_views_are_not_compared():
    with pytest.raises(NoAnswerError, match="features share them"):
        equivalence_of(frame(WALK, Learner(features="groups:2"), 1))


def test_replacing_traces_break_the_equality():
    learner = Learner("td-lambda", trace="replacing", updates="offline")
    assert equivalence_of(frame(WALK, learner, 1)).gap > 1e-3
    assert equivalence_of(frame(WALK, learner.using("td0"), 1)).agree  # which has no traces


def test_true_online_equals_the_online_lambda_return_at_every_step():
    learner, student = Learner("true-online", 0.4, lam=0.9), built_in("student")
    for step in range(1, 30):
        shown = frame(student, learner, 2, step)
        found = equivalence_of(shown)
        assert found.forward == pytest.approx(shown.track.values - shown.track.start.values)
        assert found.agree


def test_the_online_lambda_return_declines_a_long_episode():
    found = equivalence_of(frame(data("A,1," * LONGEST_EPISODE + "A,1"), Learner("true-online"), 1))
    assert (found.forward, found.gap, found.agree) == (None, None, False)
    assert found.backward[0] > 0


@pytest.mark.parametrize("case", Case)
@pytest.mark.parametrize("learner", [Learner("dp"), Learner("mc", "1/N", updates="batch")])
def test_any_learner_can_be_put_in_any_case(learner, case):
    assert Case.of(case.applied_to(learner)) is case


@pytest.mark.parametrize("analysis", [returns_of, equivalence_of, backup_of])
def test_without_values_the_reason_is_given(analysis):
    with pytest.raises(NoAnswerError, match="needs the process"):
        analysis(frame(built_in("ab"), Learner("dp"), 1))


def test_n_and_lambda_run_from_td_to_monte_carlo():
    assert place_of(Learner("n-step", n=1)) == place_of(Learner("td-lambda", lam=0)) == Place(0, 0)
    assert place_of(Learner("lambda-return", lam=1)) == place_of(Learner("mc"))
    assert place_of(Learner("n-step", n=4)) == place_of(Learner("true-online", lam=0.75))
    assert moved_along(Learner("mc"), N, 0.5) == Learner("n-step", n=4)
    assert moved_along(Learner("true-online"), LAMBDA, 0.9) == Learner("true-online", lam=0.99)


def taken(backup):
    return [next(each for each in level.fork.branches if each.taken) for level in backup.levels]


def test_an_n_step_backup_follows_the_episode_and_bootstraps_at_its_last_leaf():
    backup = backup_of(frame(WALK, Learner("n-step", n=3), 0, 4))  # C, B, C, B, A
    assert (backup.time, backup.state) == (1, 1)
    assert [each.state for each in taken(backup)] == [2, 1, 0]
    assert [level.weight for level in backup.levels] == [0, 0, 1]
    assert taken(backup)[-1].value == 0.5
    assert [(b.state, b.chance) for b in backup.levels[0].fork.branches] == [(0, 0.5), (2, 0.5)]


def test_a_deep_backup_keeps_its_first_levels_and_its_last():
    backup = backup_of(frame(WALK, Learner("lambda-return", lam=0.5), 1, inspected=0))
    assert [level.depth for level in backup.levels] == [1, 2, 3, 4, 5, 23]
    assert [level.weight for level in backup.levels] == [0.5**k for k in (1, 2, 3, 4, 5, 22)]
    assert taken(backup)[-1].state == WALK.end


def test_a_backward_view_shows_its_logged_traces():
    backup = backup_of(frame(WALK, Learner("td-lambda", lam=0.6), 0, 3))  # C, B, C
    assert [level.trace for level in backup.levels] == pytest.approx([1.36, 0.6, 1.36])


@pytest.mark.parametrize(
    "learner",
    [
        Learner("mc", visits="first"),
        Learner("n-step", updates="offline"),
        Learner("mc", updates="batch"),
        Learner("td0", updates="batch"),
        Learner("dp"),
    ],
)
def test_the_root_is_the_state_that_the_explanation_is_about(learner):
    shown = frame(WALK, learner, 3)
    assert explain(shown).count > 1
    for index in range(explain(shown).count):
        each = replace(shown, scene=replace(shown.scene, inspected=index))
        assert f"({WALK.states[backup_of(each).state]})" in plain(explain(each).result[-1])


@pytest.mark.parametrize("learner", [Learner("dp"), Learner("td0", updates="batch")])
def test_a_full_width_backup_adds_up_to_the_new_value(learner):
    shown = frame(built_in("student"), learner, 5)
    backup = backup_of(shown)
    expected = sum(b.chance * (b.reward + 0.9 * b.value) for b in backup.levels[0].fork.branches)
    assert backup.full_width
    assert expected == pytest.approx(shown.track.values[backup.state])


def test_data_branches_only_by_what_has_been_seen():
    def chances(episodes):
        fork = backup_of(frame(built_in("ab"), Learner("td0"), episodes)).levels[0].fork
        return {each.reward: each.chance for each in fork.branches}

    assert chances(1) == {0: 1}
    assert chances(4) == {0: 0.25, 1: 0.75}
    assert chances(10) == {0: 0.3, 1: 0.7}


def test_a_wide_fork_keeps_the_branch_that_was_taken():
    wide = data(*(f"A,{reward}" for reward in range(100)))
    backup = backup_of(frame(wide, Learner("td0"), 100))
    assert (backup.levels[0].fork.total, taken(backup)[0].reward) == (100, 99)
    assert np.isclose(taken(backup)[0].chance, 0.01)
