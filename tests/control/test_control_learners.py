"""The control learners: reference values, published figures, and the usual ways to go wrong."""

from dataclasses import replace

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.control.history import ControlRecorder
from tdsim.engine.control.planner import player_for
from tdsim.engine.study.figures import experiment_for, figure_of
from tdsim.model.documents.presets import control_presets
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError, LeftOutWarning
from tdsim.model.learners import CONTROL_ALGORITHMS
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.luck import draw, luck_of, split_mix
from tests.support import decisions, reference

REFERENCE = reference("control.json")
CLIFF = built_in("cliff")
BANDIT = decisions(*(("S", action, 1, reward, "end") for action, reward in enumerate((0, 1, 1, 0))))

pytestmark = pytest.mark.filterwarnings("ignore::tdsim.model.errors.LeftOutWarning")


def first_actions(environment, learner, episodes, seed=0):
    player = player_for(environment, 1.0, learner, seed)
    tape = ControlRecorder(player).reach(episodes)
    return player.world.pair_of_row[tape.rows[tape.bounds[:-1] + 1]]


def curves_of_preset(name):
    study = control_presets()[name].study
    experiment = experiment_for(study)
    return figure_of(study, experiment, experiment.finish()).charts


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["algorithm"])
def test_typed_episodes_give_the_reference_action_values(case, both_ways):
    options = {"algorithm": case["algorithm"], **case["options"]}
    gamma, episodes = options.pop("gamma"), api.from_episodes("\n".join(REFERENCE["episodes"]))
    learned = api.run(episodes, Learner.from_options(options), gamma=gamma).action_values
    assert learned == {s: pytest.approx(own, abs=1e-9) for s, own in case["action_values"].items()}


@pytest.mark.parametrize("algorithm", CONTROL_ALGORITHMS)
def test_acting_and_replaying_give_the_same_bits_interpreted_and_compiled(algorithm):
    learner = Learner(algorithm, alpha=0.3, epsilon="5/(5+N)", initial=0.5, n=3)
    found = []
    for limit in (np.inf, -1):
        with interpreter_limit(limit):
            player = player_for(built_in("easy21"), 0.9, learner, seed=7)
            tape = ControlRecorder(player).reach(60)
            acted = player.play(range(1), np.array([60]), kept=1).results.values
            replayed = player.replay(tape, np.array([60])).values
        assert np.array_equal(acted, replayed) and len(np.unique(acted)) > 10
        found.append((tape.rows.tolist(), acted.tolist()))
    assert found[0] == found[1]


def test_luck_is_split_mix_64_and_uniform():
    with np.errstate(over="ignore"):
        assert split_mix(np.uint64(0), 0) == 0xE220A8397B1DCDAF  # the generator's first output
        draws = [
            draw(luck_of(1, run, k), t, 0) for run in range(9) for k in range(20) for t in range(20)
        ]
    assert len(set(draws)) == len(draws)
    assert np.histogram(draws, 4, (0, 1))[0] == pytest.approx([900] * 4, abs=90)


def test_ties_are_broken_at_random():
    taken = first_actions(BANDIT, Learner("q-learning", alpha=0, epsilon=0), 8_000)
    assert np.bincount(taken) / 8_000 == pytest.approx([0.25] * 4, abs=0.02)


def test_every_action_gets_a_share_of_epsilon_and_the_best_share_the_rest():
    taken = first_actions(BANDIT, Learner("q-learning", alpha=1, epsilon=0.4), 40_000)
    assert np.bincount(taken) / 40_000 == pytest.approx([0.1, 0.4, 0.4, 0.1], abs=0.008)


@pytest.mark.parametrize(
    "schedule, chances",
    [("1/k", [1, 1 / 2, 1 / 3, 1 / 4]), ("2 / (2 + n)", [1, 2 / 3, 2 / 4, 2 / 5])],
)
def test_epsilon_falls_by_its_schedule(schedule, chances):
    learner = Learner.from_options({"algorithm": "sarsa", "epsilon": schedule})
    player = player_for(BANDIT, 1.0, learner, 0)
    start, noted = player.start, []
    tape = ControlRecorder(player).reach(4)
    for _ in chances:
        noted.append(player.choices(tape, start)[0]["epsilon"])
        start = player.act(start, 1)[1]
    assert noted == pytest.approx(chances)


@pytest.mark.parametrize("epsilon", ["1/N", "2/(3+N)", "0/(0+N)", 1.5])
def test_an_unknown_schedule_is_refused(epsilon):
    with pytest.raises(InputError, match=r"1/k, or c/\(c\+N\)"):
        Learner.from_options({"algorithm": "sarsa", "epsilon": epsilon})


def test_sarsa_takes_the_action_that_its_target_used():
    player = player_for(CLIFF, 1.0, Learner("sarsa", alpha=0.5, epsilon=0.5), 0)
    tape, reached = player.act(player.start, 3)
    Q = np.zeros(player.actions.pairs + 1)
    for k in range(3):
        rows = tape.rows_of(k)[1:]
        pairs = [*player.world.pair_of_row[rows], -1]
        for t, reward in enumerate(tape.reward_of_row[rows]):
            Q[pairs[t]] += 0.5 * (reward + Q[pairs[t + 1]] - Q[pairs[t]])
    np.testing.assert_allclose(reached.values[: len(Q) - 1], Q[:-1], rtol=1e-12)


@pytest.mark.parametrize("algorithm", CONTROL_ALGORITHMS)
def test_the_end_is_worth_nothing_whatever_the_initial_value(algorithm):
    result = api.run(BANDIT, Learner(algorithm, alpha=1, epsilon=1, initial=50), episodes=100)
    assert result.action_values == {"S": {"0": 0, "1": 1, "2": 1, "3": 0}}


def test_watkins_cuts_the_traces_for_the_next_action_and_not_the_one_just_taken():
    # After the first line, x is not greedy in B, and y is.
    strays = api.from_episodes("B,y,1\nA,y,0,B,x,8")
    obeys = api.from_episodes("B,y,1\nA,y,1\nA,x,0,B,y,8")
    learner = Learner("q-lambda", alpha=0.5, lam=1)
    assert api.run(strays, learner).action_values["A"]["y"] == 0.25
    assert api.run(obeys, learner).action_values["A"]["x"] == 0.25 + 0.5 * 7.5


def test_exploring_starts_draw_the_state_and_the_action_uniformly():
    learner = Learner("mc-control", epsilon=0, starts="exploring")
    counts = np.bincount(first_actions(built_in("easy21"), learner, 420 * 400), minlength=420)
    assert counts.min() > 320 and counts.max() < 480


def test_learners_share_their_luck():
    tapes = [
        ControlRecorder(player_for(built_in("blackjack"), 1.0, Learner(name), 3)).reach(50)
        for name in ("sarsa", "q-learning")
    ]
    deals = [tape.rows[tape.bounds[:-1]].tolist() for tape in tapes]
    assert deals[0] == deals[1] and len(set(deals[0])) > 40


def test_a_learner_stuck_in_a_loop_is_cut_off_and_counted():
    long_way = decisions(("A", "on", 1e-12, 0, "end"), ("A", "on", 1 - 1e-12, -1, "A"))
    with pytest.warns(LeftOutWarning, match="6 of 6 episodes were cut off"):
        result = api.run(long_way, Learner("mc-control"), episodes=3, runs=2)
    assert result.steps.tolist() == [10_000] * 3 and result.values.tolist() == [0]
    endless = api.run(built_in("gridworld-continuing"), Learner("sarsa"), episodes=2)
    assert endless.steps.tolist() == [100, 100] and endless.cut_offs == 2


def test_a_method_that_needs_actions_says_so():
    with pytest.raises(InputError, match=r"Sarsa needs actions, and Random walk.* has none"):
        api.run(built_in("random-walk"), Learner("sarsa"))
    with pytest.raises(InputError, match="Value iteration needs the process"):
        api.run(api.from_episodes("A,go,1,B,go,2"), Learner("value-iteration"))


def test_value_iteration_sweeps_once_an_episode():
    for episodes, value in ((5, -5), (13, -13), (40, -13)):
        result = api.run(CLIFF, Learner("value-iteration"), episodes=episodes, runs=2)
        assert result.action_values["r3c0"]["up"] == value
    assert result.rms_error[-1] < 1e-9 and result.optimal_share[-1] == 1
    assert result.returns[20:].tolist() == [-13] * 20


def test_policy_iteration_begins_by_evaluating_the_uniform_policy():
    grid = built_in("gridworld")
    once = api.run(grid, Learner("policy-iteration"), episodes=1).action_values
    assert once["r2c3"]["down"] == pytest.approx(-1) and once["r1c3"]["down"] == pytest.approx(-15)
    assert api.run(grid, Learner("policy-iteration"), episodes=2).rms_error[-1] < 1e-9


def test_results_do_not_depend_on_the_number_of_threads():
    sweeps = [
        api.sweep(CLIFF, Learner("sarsa"), epsilon="0.1, 1/k", runs=120, episodes=5, threads=count)
        for count in (1, 3)
    ]
    assert np.array_equal(sweeps[0].returns, sweeps[1].returns)
    alone = api.run(CLIFF, Learner("sarsa", epsilon="1/k"), runs=120, episodes=5)
    assert sweeps[0].returns[1, 0] == pytest.approx(alone.returns.mean())
    assert sweeps[0].rms_error[1, 0] == pytest.approx(alone.rms_error[1:].mean())


def test_example_6_5():
    [chart] = curves_of_preset("example-6.5")
    assert chart.curves[0].y[-1] == pytest.approx(8_000, rel=0.1)


def test_example_6_6():
    [chart] = curves_of_preset("example-6.6")
    late = [curve.y[curve.x > 300].mean() for curve in chart.curves]
    assert late == pytest.approx([-27, -51], abs=1.5)


def test_figure_6_3():
    published = [[-139, -71, -69, -72], [-134, -56, -46, -44], [-150, -81, -73, -75]]
    [chart] = curves_of_preset("figure-6.3")
    found = [curve.y[[0, 4, 8, 9]] for curve in chart.curves]
    np.testing.assert_allclose(found, published, atol=2)
    assert (chart.best.curve, chart.best.x) == (chart.curves[1], 1)


def test_figure_6_5():
    learners = [Learner("q-learning"), Learner("double-q")]
    curves = api.curves(built_in("maximisation-bias"), learners, episodes=300, runs=5_000)
    left = 100 * curves.false_starts[:, [50, 100, 300]]
    np.testing.assert_allclose(left, [[83, 46, 12], [15, 9, 7]], atol=2.5)


def test_figure_5_2():
    blackjack = built_in("blackjack")
    learned = api.run(blackjack, blackjack.control_learners[0], episodes=500_000).policy
    exact = api.action_values(blackjack, optimal=True)
    losses = [max(own.values()) - own[learned[state][0]] for state, own in exact.items()]
    assert np.count_nonzero(losses) <= 12 and max(losses) < 0.1


def test_easy21s_error_against_lambda_is_that_of_single_settings():
    study = replace(control_presets()["easy21-lambda"].study, runs=10)
    experiment = experiment_for(study)
    [chart] = figure_of(study, experiment, experiment.finish()).charts
    alone = api.run(study.environment, study.learners[3], episodes=1_000, runs=10)
    assert len(chart.names) == 11 and chart.curves[0].y[3] == pytest.approx(alone.rms_error[-1])


def test_a_seed_keeps_its_episodes():
    """Saved scenes depend on these."""
    gusty = built_in("windy-gridworld", {"wind": "gusty"})
    result = api.run(gusty, Learner("double-q", alpha=0.5, starts="exploring"), episodes=4, seed=1)
    assert result.steps.tolist() == [276, 889, 137, 396]
