"""An environment is data: a process or fixed episodes, with defaults and a hint for drawing."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tdsim.model.arrays import Flags, Floats, Index, Indices, Ints, totals
from tdsim.model.documents.panels import FOR_DATA, FOR_GRIDS, OVERVIEW, Panels
from tdsim.model.errors import InputError, LimitError, NoAnswerError
from tdsim.model.features.choice import FeatureTable
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_STEPS, check_state_count
from tdsim.model.parameters import Parameter, Value
from tdsim.model.processes.actions import Actions
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.drawings import Cells, Drawing
from tdsim.model.processes.grid import Grid
from tdsim.model.processes.moves import Moves
from tdsim.model.processes.process import Process
from tdsim.model.processes.sampling import SamplingTable, sampling_table_of
from tdsim.model.processes.tape import Episode, Tape, bounds_from, tape_of


@dataclass(frozen=True, eq=False, repr=False)
class Environment:
    """Where episodes come from. Exactly one of `process` and `data` is given."""

    title: str
    description: str
    states: tuple[str, ...]  # as learners see them
    process: Process | None = None
    data: Tape | None = None
    seen_as: Mapping[str, str] = field(default_factory=dict)  # hidden state → observed state
    phase_length: int = 1  # episodes before the process moves to its next phase
    opening: tuple[tuple[int, ...], ...] = ()  # the rows of episodes that begin every run
    gamma: float = 1.0
    initial: float | tuple[float, ...] = 0.0
    episodes: int = 100  # how long a run is at first
    learners: tuple[Learner, ...] = (Learner("td-lambda"), Learner("mc"))
    drawing: Drawing = field(default_factory=Drawing)
    panels: Panels = OVERVIEW
    name: str = ""  # with `settings`, what makes a built-in environment again
    settings: Mapping[str, Value] = field(default_factory=dict)
    typed: bytes = b""  # episodes as written, comments and all; a long str is slow to pass on
    typed_freely: bool = False  # `typed` is more than states and rewards between commas
    action_names: tuple[str, ...] = ()  # the names of those taken in `data`
    # For each row of `data`, the action that led to it; `len(action_names)` where there was none.
    action_of_row: Indices | None = None
    lacks_a_policy: bool = False  # it had a choice of actions, and nothing to choose by
    table: Moves | None = None  # a process as its author listed it, with its ends' names
    decisions: DecisionProcess | None = None  # `process` is this under `behaviour` or `policy`
    policy: Floats | None = None  # the one that prediction evaluates: each pair's chance
    original: "Environment | None" = None  # as it was before its policy was changed
    behaviour: Floats | None = None  # the policy that episodes follow, if they are off-policy
    blend: float | None = None  # if set, `behaviour` is `policy` blended so far towards uniform
    logged_chances: Floats | None = None  # for each row of `data`, its action's chance when taken
    start: str | None = None  # a built-in's first state, if it was changed
    own_features: FeatureTable | None = None
    initial_weights: tuple[float, ...] = ()  # for `own_features`, which are then the default
    task: str = PREDICTION  # the one that a new scene has
    control_description: str = ""  # if `description` speaks of the policy
    control_learners: tuple[Learner, ...] = (Learner("sarsa"), Learner("q-learning"))

    def __post_init__(self) -> None:
        check_state_count(len(self.states))

    def __repr__(self) -> str:
        return f"<Environment {self.title!r}: {self.description}>"

    @property
    def end(self) -> int:
        """The state number that stands for an episode's end."""
        return len(self.states)

    @property
    def is_off_policy(self) -> bool:
        """Whether episodes follow a policy other than the one that is evaluated, or may."""
        logged = self.logged_chances is not None and self.policy is not None
        return logged or self.behaviour is not None

    @property
    def on_policy(self) -> "Environment":
        """The same, with episodes that follow the evaluated policy. Its process has the truth."""
        return self._on_policy if self.is_off_policy else self

    @cached_property
    def _on_policy(self) -> "Environment":
        assert self.policy is not None
        if self.decisions is None:
            return replace(self, behaviour=None, blend=None, policy=None)
        process = self.decisions.under(self.policy[self.observed_pair])
        return replace(self, process=process, behaviour=None, blend=None)

    @cached_property
    def ratio_of_row(self) -> Floats:
        """For each outcome, π/b of the action that led to it; 1 for a start, and on-policy."""
        if not self.is_off_policy or np.array_equal(self.behaviour, self.policy):  # type: ignore[arg-type]
            return np.ones(len(self.given.state_of_row))
        assert self.policy is not None
        taken, pairs = self.logged_chances, self.pair_of_row
        if self.behaviour is not None:
            taken = np.append(self.behaviour, 1.0)[pairs]
        ratios: Floats = np.append(self.policy, 1.0)[pairs] / taken
        return ratios

    def initial_values(self, learner: Learner | None = None) -> Floats:
        own = learner.initial if learner else None
        return np.full(self.end, self.initial if own is None else own, np.float64)

    def decimals(self, usual: int = 3) -> int:
        """How many to show of a value: more than usual where all rewards are tiny."""
        largest = self.largest_reward
        return usual + (min(-math.floor(math.log10(largest)), 280) if 0 < largest < 0.01 else 0)

    @cached_property
    def largest_reward(self) -> float:
        return float(np.abs(self.given.reward_of_row).max(initial=0))

    def phase_of(self, episode: int) -> int:
        phases = len(self.process.probability) if self.process else 1
        return episode // self.phase_length % phases

    @cached_property
    def observed(self) -> Indices:
        """The observed state's number, for each state of the process and for its end."""
        assert self.process
        number = {name: i for i, name in enumerate(self.states)}
        seen = [number[self.seen_as.get(name, name)] for name in self.process.states]
        return np.array([*seen, self.end], Index)

    @cached_property
    def actions(self) -> Actions | None:
        """The observed states' actions; None if there are none, or some steps lack theirs."""
        try:
            return self.require_actions("")
        except InputError:
            return None

    def require_actions(self, purpose: str) -> Actions:
        if not (self.decisions or self.action_names):
            raise NoAnswerError(f"{purpose} needs actions, and {self.title} has none")
        return self._actions

    @cached_property
    def _actions(self) -> Actions:
        """In given episodes, every state has every action that is named anywhere."""
        if self.decisions:
            return Actions(self.decisions.actions.of_state[: self.end])
        unnamed = np.count_nonzero(self.action_of_row == len(self.action_names))
        if missing := unnamed - self.given.episodes:
            raise NoAnswerError(
                f"{self.title} has {counted(int(missing), 'step')} without an action"
            )
        return Actions([self.action_names] * self.end)

    @cached_property
    def observed_pair(self) -> Ints:
        """The observed pair's number, for each pair of the decision process."""
        assert self.decisions
        own = self.decisions.actions
        shift = own.first_pair[self.observed].astype(np.int64) - own.first_pair
        pairs: Ints = np.arange(own.pairs) + shift[own.state_of_pair]
        return pairs

    @cached_property
    def pair_of_row(self) -> Indices:
        """For each row of `data`, the pair that led to it; one past the last for a start.

        Likewise for the rows of a process whose behaviour differs from its policy.
        """
        if self.decisions and self.actions and self.behaviour is not None:
            hidden = self.decisions.pairs_apart(self.behaviour[self.observed_pair])
            return np.append(self.observed_pair, self.actions.pairs)[hidden].astype(Index)
        assert self.actions and self.action_of_row is not None
        pairs: Indices = self.actions.first_pair[self.source_of_row] + self.action_of_row
        return pairs.clip(max=self.actions.pairs)

    @cached_property
    def open_to_control(self) -> Flags:
        """For each observed state, whether some policy can get there."""
        if not self.decisions:
            return self.reachable
        return (
            np.bincount(self.observed[self.decisions.reachable], minlength=self.end)[: self.end] > 0
        )

    @cached_property
    def source_of_row(self) -> Indices:
        """For each outcome, the observed state that it leaves; the end's number for a start."""
        if self.process:
            return self.observed[self.process.source]
        sources = np.roll(self.given.state_of_row, 1)
        sources[self.given.bounds[:-1]] = self.end
        return sources

    @cached_property
    def reachable(self) -> Flags:
        """For each observed state, whether some episode can get there."""
        if not self.process:
            return np.ones(self.end, np.bool_)
        return np.bincount(self.observed[:-1][self.process.reachable], minlength=self.end) > 0

    @cached_property
    def likeliest_start(self) -> int:
        if not (process := self.process):
            return 0
        starts = process.rows_from(process.end)
        return int(totals(self.given.state_of_row[starts], process.probability[0, starts]).argmax())

    @cached_property
    def sure_to_end(self) -> Flags:
        """For each observed state, whether every episode ends from it. For data, always."""
        if not self.process:
            return np.ones(self.end, np.bool_)
        return ~np.isin(np.arange(self.end), self.observed[:-1][self.process.endless])

    @cached_property
    def may_never_end(self) -> bool:
        """Whether some sampled episodes go on for ever, and so have to be cut off."""
        return bool((self.reachable & ~self.sure_to_end).any())

    @cached_property
    def cut_off_in_data(self) -> int:
        """How many of the given episodes are cut off."""
        return count_cut_off(self.given, self.end)

    @cached_property
    def sampling_table(self) -> SamplingTable:
        assert self.process
        return sampling_table_of(self.process, self.phase_length)

    @cached_property
    def given(self) -> Tape:
        """The episodes that take no draws: all of the data, or the scripted opening."""
        if self.data is not None:
            return self.data
        assert self.process
        rows = np.array([row for episode in self.opening for row in episode], Index)
        bounds = bounds_from(len(episode) for episode in self.opening)
        return Tape(rows, bounds, self.observed[self.process.target], self.process.reward)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def count_cut_off(tape: Tape, end: int) -> int:
    return int((tape.state_of_row[tape.rows[tape.bounds[1:] - 1]] != end).sum())


def of_data(title: str, episodes: Sequence[tuple[Sequence[str], Sequence[float]]]) -> Environment:
    """Fixed episodes, each as states and rewards. One with a state to spare was cut off there."""
    names = tuple(dict.fromkeys(state for states, _ in episodes for state in states))
    number = {name: i for i, name in enumerate(names)}
    tape = tape_of(
        [
            Episode(
                np.array([*map(number.get, states), len(names)][: len(rewards) + 1], Index),
                np.array([0.0, *rewards]),
            )
            for states, rewards in episodes
        ]
    )
    return of_tape(title, names, tape)


def of_tape(
    title: str, states: Sequence[str], tape: Tape, notes: Sequence[str] = ()
) -> Environment:
    """Fixed episodes, on a tape where every step is an outcome of its own.

    `notes` are sentences about whatever was assumed in reading them.
    """
    if (steps := tape.steps_before(tape.episodes)) > MAX_STEPS:
        raise LimitError(f"there are {steps:,} steps, and the limit is {MAX_STEPS:,}")
    cut_off = count_cut_off(tape, len(states))
    description = (
        f"{counted(tape.episodes, 'episode')}, {counted(steps, 'step')}"
        f" and {counted(len(states), 'state')}; {f'{cut_off:,}' if cut_off else 'none'} cut off."
    )
    description = " ".join([description, *notes])
    return Environment(
        title, description, tuple(states), data=tape, episodes=tape.episodes, panels=FOR_DATA
    )


def of_decisions(
    title: str,
    description: str,
    decisions: DecisionProcess,
    policy: Floats | None = None,
    **fields: Any,
) -> Environment:
    """`policy` is for the process's own pairs, and by default uniform.

    Any states that are seen as others come last, and have the same actions as those.
    """
    states = decisions.states[: decisions.end - len(fields.get("seen_as", ()))]
    policy = decisions.actions.uniform() if policy is None else policy
    process, seen = decisions.under(policy), policy[: decisions.actions.first_pair[len(states)]]
    return Environment(
        title, description, states, process, decisions=decisions, policy=seen, **fields
    )


def of_grid(title: str, grid: Grid) -> Environment:
    return of_decisions(
        title,
        f"A grid of {grid.rows} × {grid.columns} cells.",
        grid.decisions(),
        grid.policy(),
        learners=(Learner("td-lambda", alpha=0.05, lam=0.8), Learner("mc", alpha=0.02)),
        drawing=Cells(grid),
        panels=FOR_GRIDS,
    )


@dataclass(frozen=True)
class Recipe:
    """A built-in environment: its name, its own parameters and how to build it from them."""

    name: str
    title: str
    build: Callable[..., Environment]
    parameters: tuple[Parameter, ...] = ()
