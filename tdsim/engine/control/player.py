"""Runs a control learner: to write its tape, to replay that, or for many runs' results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product, starmap
from typing import Any, NamedTuple

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.control import kernels
from tdsim.engine.control.kernels import OptimalActions, Recording, Source, Tally
from tdsim.engine.control.worlds import world_of
from tdsim.engine.replay.kernels import Checkpoint, ErrorCriteria, RunResults
from tdsim.engine.replay.replayer import Replayer, new_results
from tdsim.engine.replay.sampling_replayer import Variant
from tdsim.model.arrays import Floats, Index, Indices, Ints, Records
from tdsim.model.documents.measures import ERROR, FINAL_ERROR, OPTIMAL
from tdsim.model.exact.optimal import optimum_if_any
from tdsim.model.exact.truth import bound_beyond, mean_length
from tdsim.model.features.basis import for_actions, initial_weights
from tdsim.model.features.choice import GROUPS
from tdsim.model.learners import CONTROL_ALGORITHMS
from tdsim.model.learning.acting import Agent, act_out, new_agent
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log, new_log
from tdsim.model.learning.memory import Memory, new_memory
from tdsim.model.learning.offered import checked_basis
from tdsim.model.processes.environment import of_grid
from tdsim.model.processes.grid import Grid
from tdsim.model.processes.tape import Tape

NOTHING: Indices = np.zeros(0, Index)
_NO_RECORDING = Recording(NOTHING, np.zeros(1, np.int64))
_PLACES_AT_A_TIME = 100_000
_COST_OF_A_STEP = 5  # in the interpreter, as so many steps of prediction
_LONGEST_GUESS = 300  # steps of an episode: a learner soon beats a policy that takes longer

Names = Sequence[str]  # of measures


class Played(NamedTuple):
    results: RunResults
    tally: Tally


@dataclass(eq=False)
class Player(Replayer):
    """Its checkpoints hold its tables of action values, and then a count of each state's visits."""

    seed: int

    def __post_init__(self) -> None:
        environment, gamma, learner = self.environment, self.gamma, self.learner
        method = learner.method
        self.actions = actions = environment.require_actions(method.title)
        self.world = world_of(environment)
        initial = environment.initial_values(learner)[actions.state_of_pair]
        remembered, features = np.tile(initial, method.tables), None
        if basis := checked_basis(environment, learner):
            features = for_actions(environment, basis, method.tables)
            remembered = np.resize(initial_weights(environment, learner), features.size)
        values = np.append(remembered, np.zeros(environment.end))

        optimum = optimum_if_any(environment, gamma)
        truth = np.full(actions.pairs, np.nan) if optimum is None else optimum.action_values
        judged = np.isfinite(truth) & environment.open_to_control[actions.state_of_pair]
        sizes = self.world.reward_of_row, initial, truth[judged] if optimum else None
        bound = bound_beyond(gamma, *sizes)
        pairs, alike = np.flatnonzero(judged).astype(Index), np.ones(actions.pairs)
        self.criteria = ErrorCriteria(truth[None].copy(), pairs, 1, bound, alike, features)
        self.start = Checkpoint(0, values, np.zeros(len(values)))
        self.basis, self.features, self.correction = basis, features, NONE
        self._variant = Variant(learner.algorithm, basis is not None)

        with_a_choice = (np.diff(actions.first_pair) > 1)[actions.state_of_pair]
        self.optimal = OptimalActions(
            np.zeros(actions.pairs, np.bool_) if optimum is None else optimum.best,
            np.unique(actions.state_of_pair[judged & with_a_choice]).astype(Index),
        )
        self._settings, self._exploration = learner.settings(gamma), learner.exploration
        self._kernel = PLAY.get(self._variant, ACT_OUT)
        data = environment.data
        self._longest = self.world.time_limit if data is None else int(np.diff(data.bounds).max())

    @property
    def cost_of_measuring(self) -> float:
        return len(self.start.values if self.features is None else self.features.amount) / 5

    def least_work(self, runs: int, episodes: int) -> float:
        """As steps of prediction. Nobody knows beforehand how long a learner will wander."""
        return runs * episodes * (_COST_OF_A_STEP + self.cost_of_measuring)

    def load(self) -> None:
        self._kernel.load()

    def play(self, runs: range, milestones: Ints, names: Names = (), kept: int = 0) -> Played:
        """These runs from their beginning. The error and the optimal share are NaN unless named."""
        source = self._source(self.environment.data, runs.start)
        arguments = self._arguments(source, self.start, milestones, len(runs), kept, names)
        return self._run(arguments)[0]

    def act(
        self, start: Checkpoint, episodes: int, steered: Sequence[int] = ()
    ) -> tuple[Tape, Checkpoint | None]:
        """Up to so many more episodes of run 0, and where they lead, unless to divergence."""
        episodes = min(episodes, _PLACES_AT_A_TIME // 2)
        room = np.empty(_PLACES_AT_A_TIME + self._longest + 1, Index)
        recording = Recording(room, np.zeros(episodes + 1, np.int64))
        source = self._source(self.environment.data)._replace(steered=np.array(steered, Index))
        last = np.array([start.episodes + episodes])
        arguments = self._arguments(source, start, last)
        played, done = self._run(arguments | {"recording": recording})
        memory = arguments["memory"]
        reached = Checkpoint(done, memory.values[:-1], memory.counts[:-1])
        tape = self.world.tape(*recording).first(done - start.episodes)
        return tape, None if played.results.diverged_at[0] else reached

    def replay(
        self,
        tape: Tape,
        milestones: Ints,
        *,
        runs: int = 1,
        start: Checkpoint | None = None,
        kept: int = 1,
    ) -> RunResults:
        source, start = self._source(tape), start or self.start
        arguments = self._arguments(source, start, milestones, runs, kept, [ERROR])
        return self._run(arguments)[0].results

    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        log = new_log(
            start.values, len(tape.rows_of(start.episodes)) - 1, first, last, self.features
        )
        self._replay_logged(tape, start, log)
        return log

    def choices(self, tape: Tape, start: Checkpoint) -> Records | None:
        """By time, how it chose in the episode that follows `start`."""
        log = new_log(start.values, len(tape.rows_of(start.episodes)) - 1, 1, 0)
        return self._replay_logged(tape, start, log).choices

    def optimal_shares(self, values: Floats) -> Floats:
        """For each row of checkpoints' `values`."""
        values = np.ascontiguousarray(self.values_of(values))
        shares = np.empty(len(values))
        SHARES(values, self.world.first_pair, self.optimal, shares, steps=values.size)
        return shares

    def _replay_logged(self, tape: Tape, start: Checkpoint, log: Log) -> Agent:
        source, number, agent, memory = self._logged_arguments(tape, start, log)
        LOGGED[self._variant](source, number, agent, memory, steps=len(agent.rows) * 10)
        return agent

    def _logged_arguments(
        self, tape: Tape, start: Checkpoint, log: Log
    ) -> tuple[Source, int, Agent, Memory]:
        steps = len(log.comparisons)
        agent = new_agent(self.world, self._exploration, steps, noting=True)
        memory = self._memory(start, steps, log)
        return self._source(tape), start.episodes, agent, memory

    def _memory(self, start: Checkpoint, steps: int, log: Log | None = None) -> Memory:
        return new_memory(
            self._settings, start.values, start.counts, steps, log, features=self.features
        )

    def _source(self, tape: Tape | None, first_run: int = 0) -> Source:
        rows, bounds = _NO_RECORDING if tape is None else (tape.rows, tape.bounds)
        return Source(self.seed, first_run, rows, bounds, NOTHING)

    def _arguments(
        self,
        source: Source,
        start: Checkpoint,
        milestones: Ints,
        runs: int = 1,
        kept: int = 0,
        names: Names = (),
    ) -> dict[str, Any]:
        """Those of `kernels.many_runs`, in order."""
        tally = Tally(*np.zeros((len(Tally._fields), runs, len(milestones))))
        tally.optimal_share[:] = np.nan
        errors, shares = ERROR in names or FINAL_ERROR in names, OPTIMAL in names
        return {
            "source": source,
            "start": start,
            "milestones": milestones,
            "criteria": self.criteria if errors else self.criteria._replace(judged=NOTHING),
            "optimal": self.optimal if shares else self.optimal._replace(judged=NOTHING),
            "agent": new_agent(self.world, self._exploration, self._longest),
            "memory": self._memory(start, self._longest),
            "results": new_results(runs, len(milestones), kept, len(start.values)),
            "tally": tally,
            "recording": _NO_RECORDING,
        }

    def _run(self, arguments: dict[str, Any]) -> tuple[Played, int]:
        results, milestones = arguments["results"], arguments["milestones"]
        episodes = len(results.errors) * (milestones[-1] - arguments["start"].episodes)
        length = min(mean_length(self.environment), _LONGEST_GUESS)
        work = episodes * length * _COST_OF_A_STEP + results.errors.size * self.cost_of_measuring
        done = self._kernel(*arguments.values(), steps=work)
        return Played(results, arguments["tally"]), int(done)


def _shares(values: Floats, first_pair: Indices, optimal: OptimalActions, shares: Floats) -> None:
    for row in range(len(values)):
        shares[row] = kernels.optimal_share(values[row], first_pair, optimal)


@cache
def _tiny_player(features: bool = False) -> Player:
    """One whose arguments have the types that the kernels take."""
    environment = of_grid("", Grid(1, 2, terminals=frozenset({(0, 1)})))
    return Player(environment, 1.0, Learner("sarsa", features=GROUPS if features else None), 0)


def _play_example(features: bool = False) -> tuple[Any, ...]:
    player = _tiny_player(features)
    return tuple(player._arguments(player._source(None), player.start, np.arange(2)).values())


def _logged_example(features: bool) -> tuple[Any, ...]:
    player = _tiny_player(features)
    log = new_log(player.start.values, 1, 1, 1)
    return player._logged_arguments(player.world.tape(*_NO_RECORDING), player.start, log)


def _shares_example() -> tuple[Any, ...]:
    player = _tiny_player()
    return player.start.values[None], player.world.first_pair, player.optimal, np.zeros(1)


def _kernels(variant: Variant) -> tuple[Kernel, Kernel]:
    learn, features = _LEARN[variant.algorithm], variant.features
    kernel = partial(Kernel, can_wait=True, on_demand=features)
    return (
        kernel(f"play-{variant}", kernels.many_runs(learn), lambda: _play_example(features)),
        kernel(f"logged-{variant}", kernels.one_episode(learn), lambda: _logged_example(features)),
    )


_LEARN = {n: a.learn for n, a in CONTROL_ALGORITHMS.items() if isinstance(a, ControlAlgorithm)}
PLAY: dict[Variant, Kernel] = {}
LOGGED: dict[Variant, Kernel] = {}
for _variant in starmap(Variant, product(_LEARN, (False, True))):
    PLAY[_variant], LOGGED[_variant] = _kernels(_variant)
ACT_OUT = Kernel("act-out", kernels.many_runs(act_out), _play_example, can_wait=True)
SHARES = Kernel("optimal-shares", _shares, _shares_example, can_wait=True)
