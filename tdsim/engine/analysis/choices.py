"""What a control learner chose, and which next actions its target used. Read from its log."""

from typing import NamedTuple

import numpy as np

from tdsim.engine.control.history import ControlTrack
from tdsim.engine.control.worlds import world_of
from tdsim.model.arrays import Flags, Floats, Indices, Records
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.processes.environment import Environment


class Decision(NamedTuple):
    """The choice of A_t. Arrays are by the state's actions."""

    state: int
    action: int
    epsilon: float
    greedy: Flags
    chances: Floats
    explored: bool  # luck called for a random action, which may still be a greedy one
    given: bool  # by the class or the data, and so not by the learner


class NextState(NamedTuple):
    """The state that a target ends in. Arrays are by its actions."""

    state: int
    values: Floats  # just before the update; for Double Q, of the table that is updated
    chances: Floats  # ε-greedy, on the values that the learner acts by
    used: Flags  # the action chosen, every best one, or for an expectation all
    kind: str  # "chosen", "greatest" or "expected"
    worth: float  # what the target takes the state to be worth


class GreedyPath(NamedTuple):
    """From the likeliest start, by each state's first best action and its likeliest outcome."""

    pairs: list[int]
    last: str | None  # the name of the state or end where it stops
    loops: bool


class Ahead(NamedTuple):
    """The next decision."""

    episode: int
    pairs: Indices  # taken so far
    state: int
    chances: Floats


def epsilon_greedy(greedy: Flags, epsilon: float) -> Floats:
    return epsilon / len(greedy) + (1 - epsilon) * greedy / max(1, int(greedy.sum()))


def decision_at(scene: Scene, track: ControlTrack, t: int) -> Decision | None:
    """None if no action is taken at that time, and for a planner."""
    if track.choices is None or not 0 <= t < track.episode.steps:
        return None
    environment, state, noted = scene.environment, int(track.episode.states[t]), track.choices[t]
    pairs = environment.require_actions("a decision").pairs_of(state)
    greedy = np.array([int(noted["best"]) >> i & 1 for i in range(len(pairs))], np.bool_)
    steered = any(each.episode == track.number and t < each.steps for each in scene.steered)
    given, epsilon = steered or environment.data is not None, float(noted["epsilon"])
    action, explored = int(track.pairs[t]) - pairs.start, bool(noted["explored"]) and not given
    return Decision(
        state, action, epsilon, greedy, epsilon_greedy(greedy, epsilon), explored, given
    )


def next_state_of(scene: Scene, track: ControlTrack) -> NextState | None:
    """For the scene's inspected update. None if there is none, or its target is all rewards."""
    method, log, choices = track.learner.method, track.log, track.choices
    if not (
        isinstance(method, ControlAlgorithm) and method.next_value and log and choices is not None
    ):
        return None
    state = int(track.episode.states[track.step])
    present = np.flatnonzero(log.comparisons["step"] == track.step)
    if state == scene.environment.end or len(present) == 0:
        return None
    cause = present[min(scene.inspected, len(present) - 1)]
    earlier = log.changes[log.changes["cause"] < cause]
    memory = log.values_with(earlier)

    actions = scene.environment.require_actions("a target")
    pairs = np.array(actions.pairs_of(state))
    table = log.changes["state"][len(earlier)] // actions.pairs if method.tables > 1 else 0
    if x := track.features:
        table = 1 + 2 * log.changes["state"][len(earlier)] // x.size if method.tables > 1 else 0
        memory = x.values(memory)
    values, greedy = memory[table * actions.pairs + pairs], memory[pairs] == memory[pairs].max()
    noted, kind = choices[track.step], method.next_value
    if kind == "chosen" and noted["valued"] < 0:
        kind = "expected"  # the episode is cut off here
    used = {"chosen": pairs == noted["valued"], "greatest": greedy, "expected": pairs >= 0}[kind]
    undecided = track.step == track.episode.steps and kind != "expected"
    chances = epsilon_greedy(greedy, choices[track.step - undecided]["epsilon"])
    return NextState(state, values, chances, used, kind, float(log.comparisons["bootstrap"][cause]))


def cuts_in(choices: Records | None, step: int) -> list[int]:
    """The steps so far after which Watkins's method cleared its traces."""
    return [] if choices is None else np.flatnonzero(choices["cut"][: step + 1]).tolist()


def greedy_path(environment: Environment, action_values: Floats) -> GreedyPath | None:
    """None without a process or without values."""
    process, actions = environment.decisions, environment.actions
    if process is None or actions is None or np.isnan(action_values).all():
        return None
    best, pairs, met = actions.best(action_values), [], set()
    state = int(process.starts.argmax())
    while state < process.end and state not in met:
        met.add(state)
        own = actions.pairs_of(environment.observed[state])
        action = int(best[own.start : own.stop].argmax())
        pairs.append(own.start + action)
        state = int(process.likeliest_destination[process.actions.first_pair[state] + action])
    return GreedyPath(pairs, (*process.states, *process.ends)[state], state < process.end)


def chances_ahead(scene: Scene, track: ControlTrack) -> Ahead | None:
    """The next decision; None while the learner waits for another, or can go no further."""
    environment, (episode, steps) = scene.environment, scene.position
    if track.log is None or episode >= track.tape.episodes:
        return None
    rows, world = track.tape.rows_of(episode), world_of(environment)
    if steps >= len(rows) - 1:
        return None
    state, pairs = int(world.state_of_row[rows[steps]]), world.pair_of_row[rows[1 : steps + 1]]
    if episode == track.number and (decision := decision_at(scene, track, steps)):
        return Ahead(episode, pairs, state, decision.chances)
    values = track.action_values[environment.require_actions("steering").pairs_of(state)]
    return Ahead(episode, pairs, state, epsilon_greedy(values == values.max(), track.next_epsilon))
