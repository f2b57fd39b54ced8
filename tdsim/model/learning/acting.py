"""How a control learner meets an episode: `choose` and `step` act in a world, or read a record.

So one function serves for both, and replaying a learner's own episodes gives its very bits.
"""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Index, Indices, Ints, Records
from tdsim.model.compilable import compilable
from tdsim.model.learning.memory import Memory, evaluate
from tdsim.model.processes.luck import ACTION, EXPLORE, OUTCOME, draw
from tdsim.model.processes.sampling import choose_row
from tdsim.model.processes.tape import Episode
from tdsim.model.processes.world import World

CHOICE = np.dtype(
    [
        ("epsilon", np.float64),  # in force in S_t
        ("best", np.uint64),  # a bit for each action that was greedy when A_t was chosen
        ("explored", np.bool_),  # luck called for a random action, which may still be a greedy one
        ("valued", np.int64),  # the pair of S_t whose value a target used; −1 for none, or a mean
        ("cut", np.bool_),  # the traces were cleared after the step into S_t
    ]
)


class Exploration(NamedTuple):
    epsilon: float
    by_episode: bool  # 1/k in place of ε
    half_at: float  # if not 0, this c gives c/(c+N) in place of ε
    exploring_starts: bool


class Agent(NamedTuple):
    """What a learner acts with. The arrays by time have room for the longest episode."""

    world: World
    exploration: Exploration
    rows: Indices
    states: Indices  # S_t
    pairs: Indices  # S_t and A_t, as a place in the learner's memory
    rewards: Floats
    last: Ints  # one number: the episode's last time, as far as is known
    choices: Records | None  # by time; filled in only for explanations


class Trial(NamedTuple):
    """One episode of an agent's."""

    agent: Agent
    number: int  # from 0
    luck: np.uint64
    recorded: bool  # the agent's rows already hold the episode
    steered: Indices  # the first actions, each as its place among its state's


def new_agent(world: World, exploration: Exploration, steps: int, noting: bool = False) -> Agent:
    rows, states, pairs = np.zeros((3, steps + 1), Index)
    choices = np.zeros(steps + 1, CHOICE) if noting else None
    if choices is not None:
        choices["valued"] = -1
    last = np.zeros(1, np.int64)
    return Agent(world, exploration, rows, states, pairs, np.zeros(steps + 1), last, choices)


@compilable
def begin(trial: Trial) -> None:
    """Find S₀."""
    agent, table = trial.agent, trial.agent.world.table
    if not trial.recorded:
        agent.last[0] = agent.world.time_limit
        start = len(table.first_row) - 3 + agent.exploration.exploring_starts
        agent.rows[0] = choose_row(table, 0, start, draw(trial.luck, 0, OUTCOME))
    agent.states[0] = agent.world.state_of_row[agent.rows[0]]


@compilable
def over(trial: Trial, t: int) -> bool:
    """Whether the episode has ended, or is cut off, at time `t`."""
    return bool(t >= trial.agent.last[0])


@compilable
def ended(trial: Trial, t: int) -> bool:
    return bool(trial.agent.states[t] == len(trial.agent.world.first_pair) - 1)


@compilable
def choose(trial: Trial, memory: Memory, t: int) -> None:
    """A_t, ε-greedily, with ties broken at random. Once the episode is over there is no action."""
    agent, Q = trial.agent, memory.estimates
    if over(trial, t):
        agent.pairs[t] = len(Q) - 1 if ended(trial, t) else agent.world.first_pair[agent.states[t]]
        return
    first, stop = pairs_at(trial, t)
    evaluate(memory, first, stop)
    epsilon = 1.0 if t == 0 and agent.exploration.exploring_starts else epsilon_at(trial, memory, t)
    explores = draw(trial.luck, t, EXPLORE) < epsilon
    if trial.recorded:
        pair = signed(agent.world.pair_of_row[agent.rows[t + 1]])
    elif t < len(trial.steered) and trial.steered[t] < stop - first:
        pair = first + signed(trial.steered[t])
    elif explores:
        pair = first + int(draw(trial.luck, t, ACTION) * (stop - first))
    else:
        pair = best_pair(Q, first, stop, trial.luck, t, ACTION)
    if agent.exploration.half_at:
        memory.counts[_visits_place(trial, memory, t)] += 1
    _note_choice(agent.choices, t, Q, first, stop, epsilon, explores)
    agent.pairs[t] = pair


@compilable
def step(trial: Trial, t: int) -> None:
    """Take A_t, and find R_{t+1} and S_{t+1}."""
    agent, world, table = trial.agent, trial.agent.world, trial.agent.world.table
    if trial.recorded:
        row = agent.rows[t + 1]
    else:
        # The process may be in a state that the learner sees as another.
        shift = signed(table.target[agent.rows[t]]) - signed(world.first_pair[agent.states[t]])
        pair = np.uint32(signed(agent.pairs[t]) + shift)
        row = np.uint32(table.first_row[pair])
        if table.first_row[pair + np.uint32(1)] > row + 1:
            row = np.uint32(choose_row(table, 0, signed(pair), draw(trial.luck, t + 1, OUTCOME)))
    state, reward = world.state_of_row[row], world.reward_of_row[row]
    agent.rewards[t + 1], agent.rows[t + 1], agent.states[t + 1] = reward, row, state
    if ended(trial, t + 1):
        agent.last[0] = t + 1


@compilable
def act_out(trial: Trial, memory: Memory) -> None:
    """The whole episode, with no learning on the way."""
    t = 0
    choose(trial, memory, t)
    while not over(trial, t):
        step(trial, t)
        t += 1
        choose(trial, memory, t)


@compilable
def on_pairs(trial: Trial) -> Episode:
    """The episode as prediction's learners take it, with pairs for states."""
    places = trial.agent.last[0] + 1
    return Episode(trial.agent.pairs[:places], trial.agent.rewards[:places])


@compilable
def pairs_at(trial: Trial, t: int) -> tuple[int, int]:
    """The first of S_t's pairs, and one past the last."""
    first_pair, state = trial.agent.world.first_pair, trial.agent.states[t]
    return signed(first_pair[state]), signed(first_pair[state + np.uint32(1)])


@compilable
def signed(number: int | np.uint32) -> int:
    """Compiled, `int` leaves a number unsigned, and mixing that with a signed one makes a float."""
    return int(np.int64(number))


@compilable
def epsilon_at(trial: Trial, memory: Memory, t: int) -> float:
    """ε in S_t, until an action has been chosen there."""
    epsilon, by_episode, half_at, _ = trial.agent.exploration
    if by_episode:
        return 1 / (trial.number + 1)
    if half_at:
        return float(half_at / (half_at + memory.counts[_visits_place(trial, memory, t)]))
    return epsilon


@compilable
def largest(Q: Floats, first: int, stop: int) -> float:
    top: float = Q[np.uint32(first)]
    for pair in range(first + 1, stop):
        value = Q[np.uint32(pair)]
        top = value if value > top else top
    return top


@compilable
def best_pair(Q: Floats, first: int, stop: int, luck: np.uint64, t: int, purpose: int) -> int:
    """One of the best, at random."""
    top, best, ties = Q[np.uint32(first)], first, 1
    for pair in range(first + 1, stop):
        value = Q[np.uint32(pair)]
        ties = 1 if value > top else ties + (value == top)
        best = pair if value > top else best
        top = value if value > top else top
    if ties > 1:
        skipped = int(draw(luck, t, purpose) * ties)
        for pair in range(first, stop):
            is_best = Q[np.uint32(pair)] == top
            best = pair if is_best & (skipped == 0) else best
            skipped -= is_best
    return best


@compilable
def _visits_place(trial: Trial, memory: Memory, t: int) -> int:
    """After its action values, a memory has a place for each state, to count visits in."""
    return len(memory.counts) - len(trial.agent.world.first_pair) + int(trial.agent.states[t])


@compilable
def _note_choice(
    choices: Records | None,
    t: int,
    Q: Floats,
    first: int,
    stop: int,
    epsilon: float,
    explored: bool,
) -> None:
    if choices is None:
        return
    top, best = largest(Q, first, stop), np.uint64(0)
    for action in range(stop - first):
        best |= np.uint64(Q[first + action] == top) << np.uint64(action)
    entry = choices[t]
    entry["epsilon"], entry["best"], entry["explored"] = epsilon, best, explored
