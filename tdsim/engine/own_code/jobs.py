"""What a student's code is asked to learn from: a run's episodes, and short made-up ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tdsim.engine.control.worlds import world_of
from tdsim.model.arrays import Floats, Index, Indices
from tdsim.model.learning.algorithm import CONTROL, ControlAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.actions import Actions
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Episode, Tape, tape_of

MOST_STEPS, _MOST_VALUES = 300_000, 10_000_000  # plain Python takes about a second for either
_TINY_ALPHA = 0.01  # below this, a mistake of the order of α² would pass for rounding
_PROBE_ALPHA = 0.5  # stands in for a tiny one
_PROBE_EPSILON = 0.5  # at least, or a loop would seldom take an action that is not the best
_PROBE_VALUES = (1.0, 2.0, 4.0)
_PROBE_END = 8.0  # what a table with a row for the terminal state holds there
_PROBE_REWARDS = (3.0, -2.0, 5.0, 7.0, -4.0)
_PROBE_ACTIONS = (0, 0, -1, 0, -1, -1, 0)  # the last is at first the best
# Shortest first. A path that ends in "…" is cut off at its last state; "|" separates episodes.
_PROBES = (
    "A", "AB", "AA", "AB…", "A|B", "A|A", "ABC", "ABA", "AAB", "ABA…", "AB|CA", "ABAB", "ABCA…",
    "ABCABA", "ABCBACAB", "ABACBCABCA…|CBABC", "ABCBACAB|CABAB|BCACBA",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Job:
    """Learn all of a tape, from the start. A table's places are states or, in control, pairs."""

    learner: Learner
    environment: Environment
    gamma: float
    initial: Floats  # [place]
    tape: Tape
    states: tuple[str, ...]  # the environment's, and in a probe more if it has too few
    actions: Actions | None = None  # in control
    pair_of_row: Indices | None = None  # in control
    end_value: float = 0.0  # in the terminal state's row, which right code never reads
    is_probe: bool = False
    seed: int = 0

    @cached_property
    def places(self) -> list[str]:
        if not self.actions:
            return list(self.states)
        states = (self.states[state] for state in self.actions.state_of_pair)
        return [f"{s}, {a}" for s, a in zip(states, self.actions.names, strict=True)]

    def places_in(self, episode: int) -> Indices:
        """The place that each of its steps leaves."""
        if self.pair_of_row is None:
            return self.tape.episode(episode).states[:-1]
        return self.pair_of_row[self.tape.rows_of(episode)[1:]]

    def notation(self, episode: int) -> str:
        """As in the book: A,3,B,-2, or with actions A,left,3,B,right,-2."""
        states, rewards = self.tape.episode(episode)
        steps = zip(self.places_in(episode), rewards[1:], strict=True)
        written = [f"{self.places[place].replace(', ', ',')},{r:g}" for place, r in steps]
        return ",".join([*written, *self.states[states[-1] : states[-1] + 1]])


def run_job(
    learner: Learner, environment: Environment, gamma: float, tape: Tape, seed: int = 0
) -> Job:
    initial = environment.initial_values(learner)
    job = Job(learner, environment, gamma, initial, tape, environment.states, seed=seed)
    job = replace(job, end_value=float(initial[0]))
    if learner.method.task != CONTROL:
        return job
    actions, pairs = environment.require_actions("control"), world_of(environment).pair_of_row
    return replace(job, initial=initial[actions.state_of_pair], actions=actions, pair_of_row=pairs)


def most_episodes(places: int, tape: Tape) -> int:
    """How much of the tape a student's function is run on."""
    by_steps = int(np.searchsorted(tape.bounds, MOST_STEPS, "right")) - 1
    return min(by_steps, _MOST_VALUES // places)


def needs_next_action(learner: Learner) -> bool:
    """Whether its targets use the next action, which a cut-off episode does not have."""
    return isinstance(learner.method, ControlAlgorithm) and learner.method.next_value == "chosen"


def probes(run: Job) -> Iterator[Job]:
    """Short made-up jobs. At γ = 1 a forgotten discount would not show, so ½ is tried as well.

    They keep to the run's own states and actions, as the code may list those.
    """
    learner, actions = _for_probing(run.learner), run.actions
    states = tuple(dict.fromkeys((*run.states, *"ABC")))[: max(3, len(run.states))]
    flat = initial = np.append(_PROBE_VALUES, np.zeros(len(states) - 3))
    if actions:
        actions = Actions([*actions.of_state, *actions.of_state[:1] * 2][: len(states)])
        flat = initial[actions.state_of_pair]
        rank = np.arange(actions.pairs) - actions.first_pair[actions.state_of_pair]
        initial = flat + 0.5 * rank * (flat != 0)
    blank = replace(
        run, learner=learner, states=states, actions=actions, end_value=_PROBE_END, is_probe=True
    )
    n = learner.n if "n" in learner.parameters else 0
    for probe in (*_PROBES, *(["ABC" * (n // 3 + 1)] if 8 < n < 1000 else [])):
        # With all of B's actions worth the same, it does not matter which would have come next.
        ambiguous = "…" in probe and needs_next_action(learner)
        if ambiguous and probe != "AB…":
            continue
        tape = tape_of([_episode(path, len(states)) for path in probe.split("|")])
        pairs = _pairs_on(tape, actions) if actions else None
        job = replace(blank, initial=flat if ambiguous else initial, tape=tape, pair_of_row=pairs)
        for gamma in dict.fromkeys((run.gamma, 0.5 if run.gamma in (0, 1) else run.gamma)):
            yield replace(job, gamma=gamma)


def _for_probing(learner: Learner) -> Learner:
    if not isinstance(learner.alpha, str) and learner.alpha < _TINY_ALPHA:
        learner = replace(learner, alpha=_PROBE_ALPHA)
    if isinstance(learner.epsilon, str):
        return learner
    return replace(learner, epsilon=max(learner.epsilon, _PROBE_EPSILON))


def _episode(path: str, end: int) -> Episode:
    states = [end if letter == "." else "ABC".index(letter) for letter in f"{path}.".split("…")[0]]
    rewards = [_PROBE_REWARDS[t % 5] for t in range(len(states) - 1)]
    return Episode(np.array(states, Index), np.array([0.0, *rewards]))


def _pairs_on(tape: Tape, actions: Actions) -> Indices:
    pairs = np.full(len(tape.rows), actions.pairs, Index)
    for episode in range(tape.episodes):
        for t, row in enumerate(tape.rows_of(episode)[1:]):
            pairs[row] = actions.pairs_of(tape.state_of_row[row - 1])[_PROBE_ACTIONS[t % 7]]
    return pairs
