"""Exact action values, optimal values, and changing the policy."""

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.replay.recorder import record
from tdsim.model.environments import CONTROL_RECIPES, built_in
from tdsim.model.errors import InputError, LimitError, NoAnswerError
from tdsim.model.exact.optimal import optimum
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.actions import Actions
from tdsim.model.processes.decisions import DecisionProcess, Rows
from tdsim.model.processes.environment import of_decisions, of_grid
from tdsim.model.processes.grid import Grid
from tdsim.model.processes.policies import with_policy
from tests.support import decisions, reference


def by_state(environment, **options):
    return dict(zip(environment.states, api.true_values(environment, **options), strict=True))


@pytest.mark.parametrize("name, values", reference("optimal_values.json").items())
def test_the_optimal_values_are_the_reference_ones(name, values):
    assert by_state(built_in(name), optimal=True) == pytest.approx(values, abs=1e-9)


@pytest.mark.parametrize(
    "name, settings, start",
    [
        ("windy-gridworld", {"moves": 8}, -7),
        ("windy-gridworld", {"moves": 9}, -7),
        ("windy-gridworld", {"moves": 8, "wind": "gusty"}, pytest.approx(-10.965, abs=5e-4)),
        ("easy21", {}, pytest.approx(0.063076, abs=5e-7)),
        ("maximisation-bias", {}, 0),
    ],
)
def test_the_best_possible_return(name, settings, start):
    assert optimum(built_in(name, settings), 1.0).start == start


@pytest.mark.parametrize("name", [*CONTROL_RECIPES, "blackjack", "gridworld-continuing"])
def test_a_states_value_is_its_actions_mean_under_the_policy(name):
    environment = built_in(name)
    Q = [q for own in api.action_values(environment).values() for q in own.values()]
    means = np.bincount(environment.actions.state_of_pair, environment.policy * Q)
    np.testing.assert_allclose(means, api.true_values(environment), rtol=1e-9, atol=1e-12)


def test_epsilon_greedy_on_the_cliffs_optimal_values():
    cliff = built_in("cliff")
    greedy = cliff.actions.among(optimum(cliff, 1.0).best)
    soft = with_policy(cliff, 0.9 * greedy + 0.1 * cliff.actions.uniform())
    assert by_state(soft)["r3c0"] == pytest.approx(-50.8, abs=5e-4)


def test_blackjacks_optimal_policy():
    policy = api.optimal_policy(built_in("blackjack"))
    sticks_from = {"soft": [19, *[18] * 7, 19, 19], "hard": [17, 13, 13, 12, 12, 12, *[17] * 4]}
    for kind, thresholds in sticks_from.items():
        for shown, threshold in zip(["A", *range(2, 11)], thresholds, strict=True):
            for total in range(12, 22):
                assert policy[f"{kind} {total} v {shown}"] == [
                    "stick" if total >= threshold else "hit"
                ]


def test_the_gambles_of_maximisation_bias_have_the_books_mean_and_variance():
    environment = built_in("maximisation-bias")
    rows = environment.decisions.rows
    assert api.action_values(environment, optimal=True)["A"]["left"] == pytest.approx(-0.1)
    assert rows.reward[rows.pair == 5].var() == pytest.approx(1)


def test_the_continuing_gridworlds_optimum_is_that_of_figure_3_5():
    grid = built_in("gridworld-continuing")
    assert api.true_values(grid, optimal=True)[:5].round(1).tolist() == [22, 24.4, 22, 19.4, 17.5]
    with pytest.raises(NoAnswerError, match="choose γ below 1"):
        api.true_values(grid, 1, optimal=True)


def test_a_loop_that_the_best_policy_avoids_does_no_harm():
    free_loop = decisions(("A", "wait", 1, 0, "A"), ("A", "go", 1, 3, "end"))
    assert api.true_values(free_loop, optimal=True).tolist() == [3]
    pit = decisions(
        ("A", "jump", 1, 9, "pit"), ("A", "go", 1, -2, "end"), ("pit", "sit", 1, -1, "pit")
    )
    assert api.action_values(pit, optimal=True)["A"] == {"jump": -np.inf, "go": -2}
    assert api.run(pit, Learner("policy-iteration"), episodes=3).policy["A"] == ["go"]


@pytest.mark.parametrize("waiting", [0, 1])
def test_there_is_no_optimum_where_never_ending_is_best(waiting):
    loop = decisions(("A", "wait", 1, waiting, "A"), ("A", "go", 1, -3, "end"))
    with pytest.raises(NoAnswerError, match="best policy here may never end"):
        api.true_values(loop, optimal=True)
    assert api.true_values(loop, 0.5, optimal=True) == pytest.approx([2 * waiting])


def test_a_corridor_that_random_moves_would_never_leave_is_solved():
    steps = [(f"s{i}", "on", 1, -1, f"s{i + 1}") for i in range(200)]
    corridor = decisions(*steps, *((f"s{i}", "back", 1, -1, "s0") for i in range(200)))
    assert api.true_values(corridor, optimal=True)[0] == pytest.approx(-200)


def test_making_the_policy_greedy_improves_it_to_the_optimum():
    grid = api.make_greedy(built_in("gridworld"))
    np.testing.assert_allclose(api.true_values(grid), api.true_values(grid, optimal=True))
    assert grid.drawing.grid.arrows[0, 1] == "left"


def test_an_edited_policy_gives_the_episodes_of_the_same_policy_built_in():
    sticks = {state: "stick" for state in built_in("blackjack").states if " 19 " in state}
    edited = api.with_policy(built_in("blackjack"), sticks)
    tapes = [record(each, 1, 0, 200) for each in (edited, built_in("blackjack", {"threshold": 19}))]
    assert all(np.array_equal(*pair) for pair in zip(*tapes, strict=True))
    assert api.with_policy(edited, dict.fromkeys(sticks, "hit")) is built_in("blackjack")


@pytest.mark.parametrize(
    "policy, cause",
    [
        ({"r9c9": "up"}, "no state 'r9c9'"),
        ({"r0c1": "north"}, "no action 'north'; it has up, right, down, left"),
        ({"r0c1": {"up": 0.5}}, "sum to 0.5"),
    ],
)
def test_a_faulty_policy_is_refused(policy, cause):
    with pytest.raises(InputError, match=cause):
        api.with_policy(built_in("gridworld"), policy)


def test_wind_stops_at_a_wall_and_a_cliff_needs_a_start():
    assert Grid(4, 2, walls=frozenset({(1, 1)}), wind={0: 3}).destination((3, 0), "right") == (2, 1)
    with pytest.raises(InputError, match="needs one"):
        of_grid("", Grid(2, 2, cliffs=frozenset({(1, 1)})))


def test_a_large_process_is_built_from_arrays():
    states, jumps = np.arange(1_000), np.r_[-100:0, 1:101]
    to = (states[:, None] + jumps).ravel()
    rows = Rows(
        pair=np.append((2 * states[:, None] + (jumps > 0)).ravel(), 2_000),
        probability=np.append(np.full(len(to), 0.01), 1),
        reward=np.append((to > 999) * 1.0 - (to < 0), 0),
        destination=np.append(np.where((to < 0) | (to > 999), 1_000, to), 499),
        label=np.zeros(len(to) + 1, int),
    )
    walk = DecisionProcess([*map(str, states)], Actions([("left", "right")] * 1_000), rows)
    assert api.true_values(of_decisions("", "", walk))[0] == pytest.approx(-0.92196, abs=5e-6)


def test_too_many_actions_or_pairs_are_refused():
    with pytest.raises(LimitError, match="65 actions"):
        Actions([[*map(str, range(65))]])
    with pytest.raises(LimitError, match="22,000 state–action pairs"):
        Actions([[*map(str, range(11))]] * 2_000)
