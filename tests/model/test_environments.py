"""One contract for every built-in environment, and the facts particular to each."""

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.replay.recorder import record
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.exact.truth import true_values
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import of_grid
from tdsim.model.processes.grid import Grid

SAMPLED = [name for name in RECIPES if built_in(name).process]


@pytest.mark.parametrize("name", RECIPES)
def test_it_is_well_formed(name):
    environment = built_in(name)
    assert len(set(environment.states)) == environment.end > 0
    assert environment.reachable.all()
    assert (environment.process is None) != (environment.data is None)
    assert all(
        Learner.from_options(each.options).options == each.options for each in environment.learners
    )


@pytest.mark.parametrize("name", RECIPES)
def test_its_parameters_work_at_both_ends_of_their_sliders(name):
    for parameter in RECIPES[name].parameters:
        for value in (parameter.stops[0], parameter.stops[-1]):
            variant = built_in(name, {parameter.name: value})
            assert np.isfinite(true_values(variant, variant.gamma)).all()


@pytest.mark.parametrize("name", SAMPLED)
def test_episodes_follow_the_table_and_are_cut_off_only_where_nothing_ends(name):
    environment = built_in(name)
    process, tape = environment.process, record(environment, 3, 0, 250)
    for k in range(tape.episodes):
        rows = tape.rows_of(k)
        assert process.source[rows].tolist() == [process.end, *process.target[rows[:-1]]]
        ended = process.target[rows[-1]] == process.end
        assert ended == (process.end in process.target)
        assert ended or len(rows) == 101


@pytest.mark.parametrize("name", [name for name in SAMPLED if name != "drifting-walk"])
def test_sampled_returns_agree_with_the_solved_values(name):
    environment = built_in(name)
    if environment.may_never_end:
        learner, episodes = Learner("td0", updates="batch"), 2_000
    else:
        learner, episodes = Learner("mc", "1/N"), 1_000_000 if name == "blackjack" else 20_000
    result = api.run(environment, learner, episodes=episodes)
    assert result.rms_error[-1] < 0.025 * max(1, np.abs(result.true_values).max())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", SAMPLED)
def test_every_algorithm_learns_in_it(name, algorithm):
    environment = built_in(name)
    many_needed = name == "blackjack" and not ALGORITHMS[algorithm].needs_process
    episodes = 20_000 if many_needed else 100
    result = api.run(environment, Learner(algorithm, alpha=0.02), episodes=episodes, runs=2)
    if algorithm == "mc" and environment.process.end not in environment.process.target:
        assert not result.values.any()
    else:
        assert result.rms_error[-1] < result.rms_error[0]


def test_example_6_1():
    trip = built_in("driving-home")
    for algorithm, errors in (("td0", [10, -5, 5, 3, 0]), ("mc", [13, 3, 8, 3, 0])):
        learned = api.run(trip, Learner(algorithm, alpha=1), episodes=1, seed=9).values
        assert (learned - trip.initial_values()).tolist() == errors


def test_aliasing_fools_td_and_not_monte_carlo():
    corridor = built_in("aliased-corridor")
    assert api.true_values(corridor).tolist() == [0, 0.5, 1]
    for algorithm, values in (("mc", [0, 0.5, 1]), ("td0", [0.5, 0.5, 0.5])):
        result = api.run(corridor, Learner(algorithm, updates="batch"), episodes=2000)
        np.testing.assert_allclose(result.values, values, atol=0.03)


def test_after_one_episode_of_the_loop_only_every_visit_is_biased():
    for visits, mean in (("first", 1.0), ("every", 0.5)):
        result = api.run(
            built_in("loop"), Learner("mc", "1/N", visits=visits), episodes=1, runs=4000
        )
        assert result.values[0] == pytest.approx(mean, abs=0.06)


def test_the_drifting_walks_truth_and_episodes_switch_together():
    walk = built_in("drifting-walk", {"period": 2000})
    leaning_right = (1 - (3 / 7) ** 3) / (1 - (3 / 7) ** 6)
    for episodes, middle in ((2000, leaning_right), (4000, 1 - leaning_right)):
        result = api.run(walk, Learner("mc", 0.005, visits="first"), episodes=episodes)
        assert result.true_values[2] == pytest.approx(middle)
        assert result.values[2] == pytest.approx(middle, abs=0.04)


def test_a_grid_with_an_arrow_slip_a_wall_and_a_reward():
    grid = Grid(
        2, 2, 0, -2, slip=0.2, walls=frozenset({(1, 0)}), terminals=frozenset({(0, 1)}),
        rewards={(0, 1): 10}, arrows={(0, 0): "right"}, start=(0, 0),
    )  # fmt: skip
    outcomes = [row[1:] for row in of_grid("", grid).process.outcomes if row.state == "r0c0"]
    assert outcomes == [
        (0.1, -2, "r0c0", "up"),
        (0.8, 10, None, "right"),
        (0.1, -2, "r0c0", "down"),
    ]


def test_a_grid_step_tells_its_move_and_where_the_wind_took_it():
    process = built_in("windy-gridworld", {"wind": "gusty"}).process
    rows = process.rows_from(process.states.index("r5c6"))  # where the wind is 2
    landings = [step.landing for step in process.events[rows] if step.move == "right"]
    assert landings == [(4, 7), (3, 7), (2, 7)]
