"""The mean curves of many runs, for a scene's learners."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce
from operator import add

import numpy as np
from cachetools import LRUCache

from tdsim.engine.control.planner import player_for
from tdsim.engine.control.runs import blocks_of, steps_of_a_run, summary_of
from tdsim.engine.parallel import CORES
from tdsim.engine.replay.recorder import SAMPLE
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.replayer import Replayer
from tdsim.engine.replay.runs import Block, Summary, record_block, split_runs, summary_of_block
from tdsim.engine.statistics import RunStatistics
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.measures import ERROR, OPTIMAL, RETURN, STEPS
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.truth import mean_length, true_values_if_any
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.stopping import current_stop

_RUN_COUNTS = (100, 50, 20, 10, 5, 2)
_STEPS_IN_A_FRAME = 1_500_000  # what two cores replay while a slider still feels live
_MEASURING_ALLOWANCE = 35_000_000  # for solving at every milestone, which no α or λ slider repeats
_CONTROL_STEPS = 3_000_000  # with the measuring; likewise
_EVEN_MILESTONES = 200
_EVEN_IN_CONTROL = 100  # returns are noisy, and each point is then the mean of more episodes
_EARLY_MILESTONES = 50  # more, for a logarithmic axis


@dataclass(frozen=True, eq=False)
class Average:
    runs: int
    milestones: Ints
    mean: Floats  # NaN once any run has diverged
    standard_error: Floats
    diverged_runs: int


@dataclass(frozen=True, eq=False)
class ControlAverage(Average):
    """Its `mean` is of the error, and NaN where there is no optimum.

    Returns and steps are an episode's mean since the milestone before, and NaN at the first.
    """

    returns: RunStatistics
    steps: RunStatistics
    optimal_share: RunStatistics
    cut_offs: int  # episodes, in all the runs


_Finish = Callable[[], Average | None]  # waits for work that has begun


def curve_key(scene: Scene, learner: Learner) -> tuple[object, ...]:
    """All that a learner's mean curve depends on, apart from how far it goes."""
    return scene.environment, scene.seed, scene.gamma, learner.key, scene.weighted_error


def affordable_runs(replayer: Replayer, episodes: int, milestones: int) -> int:
    """100, or fewer where that would be slow; 0 where not even two runs fit."""
    steps = (mean_length(replayer.environment) + 1) * episodes * replayer.cost_of_a_step
    measuring = milestones * replayer.cost_of_measuring
    fitting = min(_STEPS_IN_A_FRAME / steps, _MEASURING_ALLOWANCE / measuring)
    return next((runs for runs in _RUN_COUNTS if runs <= fitting), 0)


class Averager:
    """Keeps the last tapes and recent results, so that a slider re-learns only what it changed."""

    def __init__(self) -> None:
        self._blocks: LRUCache[object, dict[range, Block]] = LRUCache(1)
        self._averages: LRUCache[object, Average | None] = LRUCache(64)
        self._threads = ThreadPoolExecutor(CORES)  # starting them anew would slow every slider

    def averages(
        self, wanted: Sequence[tuple[Scene, Learner]], most_runs: int = _RUN_COUNTS[0]
    ) -> list[Average | None]:
        """None where runs are too long, for a student's own code, and in prediction without truth.

        Control has to play every run anew, so while a slider is dragged `most_runs` can be less.
        """
        begun = [self._begin(scene, learner, most_runs) for scene, learner in wanted]
        return [finish() for finish in begun]  # so that no core waits between two learners

    def close(self) -> None:
        self._threads.shutdown()

    def _begin(self, scene: Scene, learner: Learner, most_runs: int) -> _Finish:
        acts = learner.method.task == CONTROL
        key = (scene.horizon, curve_key(scene, learner), acts and most_runs)
        if key in self._averages:
            known = self._averages[key]
            return lambda: known
        milestones = _plotted_milestones(
            scene.horizon, _EVEN_IN_CONTROL if acts else _EVEN_MILESTONES
        )
        try:
            if acts:
                parts = self._play(scene, learner, milestones, most_runs)
            else:
                parts = self._learn(scene, learner, milestones)
        except NoAnswerError:  # its track says why
            parts = ()
        return lambda: self._averages.setdefault(key, _average_of(milestones, list(parts)))

    def _play(
        self, scene: Scene, learner: Learner, milestones: Ints, most_runs: int
    ) -> Iterable[Summary]:
        """The first run shows how many can be afforded. Given episodes are the same in all."""
        if learner.code:
            return ()
        player = player_for(scene.environment, scene.gamma, learner, scene.seed)
        player.load()
        play = partial(summary_of, player, milestones, (ERROR, RETURN, STEPS, OPTIMAL))
        steps = steps_of_a_run(player, scene.horizon, _CONTROL_STEPS // 2)
        if scene.environment.data or steps is None:
            return ()
        work = steps + len(milestones) * player.cost_of_measuring
        fitting = min(most_runs, _CONTROL_STEPS / work)
        runs = next((runs for runs in _RUN_COUNTS if runs <= fitting), _RUN_COUNTS[-1])
        return self._spread(play, blocks_of(player, runs, scene.horizon))

    def _learn(self, scene: Scene, learner: Learner, milestones: Ints) -> Iterable[Summary]:
        environment, episodes = scene.environment, scene.horizon
        # First, so that the tapes of a shorter run are let go even if this one gets no average.
        recorded = self._blocks.setdefault((environment, scene.seed, episodes), {})
        if learner.code or true_values_if_any(environment, scene.gamma) is None:
            return ()
        replayer = replayer_for(environment, scene.gamma, learner, scene.weighted_error)
        if not (runs := affordable_runs(replayer, episodes, len(milestones))):
            return ()
        replayer.load()  # interpreting this much would starve the window of the GIL
        SAMPLE.load()

        def learn(some: range) -> Summary:
            if some not in recorded:
                recorded[some] = record_block(environment, scene.seed, some, episodes)
            return summary_of_block(replayer, milestones, recorded[some])

        return self._spread(learn, split_runs(environment, runs, episodes))

    def _spread(self, work: Callable[[range], Summary], blocks: list[range]) -> Iterable[Summary]:
        return self._threads.map(partial(current_stop().run, work), blocks)


def _average_of(milestones: Ints, parts: list[Summary]) -> Average | None:
    if not parts:
        return None
    summary = reduce(add, parts)
    curves, errors = summary.statistics, summary.statistics[ERROR]
    of_errors = errors.runs, milestones, errors.mean, errors.standard_error, summary.diverged_runs
    if RETURN not in curves:
        return Average(*of_errors)
    return ControlAverage(
        *of_errors, curves[RETURN], curves[STEPS], curves[OPTIMAL], summary.cut_offs
    )


def _plotted_milestones(episodes: int, evenly: int) -> Ints:
    even = np.linspace(0, episodes, evenly + 1)
    early = np.geomspace(1, episodes, _EARLY_MILESTONES)
    return np.unique(np.concatenate((even, early)).round().astype(np.int64))
