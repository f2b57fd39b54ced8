"""Many settings over many runs, all on the same episodes, streamed a block of runs at a time."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import lru_cache, partial
from itertools import chain, groupby, pairwise
from operator import attrgetter
from threading import Condition
from typing import NamedTuple

import numpy as np
from cachetools import cached

from tdsim.engine.compiling import lanes
from tdsim.engine.parallel import in_order
from tdsim.engine.replay.criteria import error_shares
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.replayer import Replayer
from tdsim.engine.replay.runs import (
    Block,
    expect_runs,
    expect_work,
    record_block,
    split_runs,
    work_of,
)
from tdsim.engine.replay.sampling_replayer import SamplingReplayer
from tdsim.engine.replay.solvers import Solver
from tdsim.engine.study.sampling_scorer import SCORE, SamplingScorer
from tdsim.engine.study.scores import Measures, Scorer, Scores, side_by_side
from tdsim.engine.study.solver_scorer import score_solver
from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import InputError, LimitError
from tdsim.model.exact.truth import mean_length, true_values_if_any, why_no_truth
from tdsim.model.features.basis import weighs_error
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.stopping import check_stop

MOST_KEPT = 5_000_000  # means, over settings, milestones and states

# A small experiment's episodes are kept, since the next often differs only in its learners.
_REMEMBERED, _MOST_REMEMBERED_STEPS = 10, 1_000_000
_remembered_block = lru_cache(_REMEMBERED)(record_block)
_all_but_alpha = attrgetter(*(each.name for each in fields(Learner) if each.name != "alpha"))

Report = Callable[[float], object]
Recording = Callable[[], Block]


class Progress(NamedTuple):
    share: float  # of the whole work
    scores: Scores | None  # of the runs that every setting has finished


@dataclass(frozen=True)
class Experiment:
    environment: Environment
    gamma: float
    learners: Sequence[Learner]
    measures: Measures
    runs: int
    seed: int
    _: KW_ONLY
    error: str | None = None  # weighted or unweighted, as in a scene
    of_weights: bool = False  # the scores' values are weights

    def __post_init__(self) -> None:
        if any(learner.code for learner in self.learners):
            raise InputError("a study runs the built-in methods only, not code of your own")
        _, milestones, states = self.measures
        if (kept := len(self.learners) * len(milestones) * max(states, 1)) > MOST_KEPT:
            raise LimitError(
                f"these curves have {kept:,} points (settings × episodes × states), and the limit "
                f"is {MOST_KEPT:,}; take fewer settings, or measure at fewer episodes"
            )

    def stream(self, threads: int | None = None) -> Generator[Progress, None, None]:
        """Do the work, reporting as it goes."""
        episodes = self.measures.episodes
        blocks = split_runs(self.environment, self.runs, episodes)
        scorers = self._scorers()

        def score(scorer: Scorer, block: Recording, following: Recording | None) -> Scores:
            scores = scorer(block())
            if following and scorer is scorers[0]:
                following()  # while the other threads still have work, so that none waits for it
            return scores

        small = self.runs * episodes * mean_length(self.environment) <= _MOST_REMEMBERED_STEPS
        recorder = _remembered_block if small and len(blocks) <= _REMEMBERED else record_block
        record = partial(recorder, self.environment, self.seed, episodes=episodes)
        # The first thread to need a block records it, and the others wait for it.
        recordings = (cached({}, condition=Condition())(partial(record, runs)) for runs in blocks)
        tasks = (
            partial(score, scorer, block, following)
            for block, following in pairwise(chain(recordings, [None]))
            for scorer in scorers
            if block
        )
        yield from gather(tasks, len(blocks), len(scorers), threads)

    def finish(self, threads: int | None = None, report: Report | None = None) -> Scores:
        """Do all the work. `report` is told the share that is done."""
        with closing(self.stream(threads=threads)) as stream:
            for progress in stream:
                if report:
                    report(progress.share)
        assert progress.scores
        return progress.scores

    @property
    def weighted(self) -> bool:
        return weighs_error(self.environment, self.learners, self.error)

    @property
    def why_no_error(self) -> str:
        """Empty if there are true values to measure against."""
        return why_no_truth(self.environment, self.gamma)

    def truth(self) -> Floats | None:
        """v[milestone, state], as it held during each milestone's episode."""
        truth = true_values_if_any(self.environment, self.gamma)
        phases = [
            self.environment.phase_of(max(k - 1, 0)) for k in self.measures.milestones.tolist()
        ]
        return None if truth is None else truth[phases]

    def bias_and_variance(self, scores: Scores) -> tuple[Floats, Floats]:
        """Bias² and variance, [setting, milestone, state]. Their sum is the mean squared error."""
        truth, values = self.truth(), scores.values
        return np.square(values.mean - (np.nan if truth is None else truth)), values.variance

    def over_states(self, by_state: Floats) -> Floats:
        """The mean over the states that the RMS error counts."""
        shares = error_shares(self.environment, self.gamma, self.weighted)
        shares = shares if shares.any() else self.environment.reachable.astype(np.float64)
        mean: Floats = np.average(by_state[..., shares > 0], -1, shares[shares > 0])
        return mean

    def _scorers(self) -> list[Scorer]:
        weighted, measures, of_weights = self.weighted, self.measures, self.of_weights
        groups: list[tuple[Replayer, list[Learner]]] = []
        for alike in _alike_but_for_alpha(self.learners):
            replayer = replayer_for(self.environment, self.gamma, alike[0], weighted)
            firsts = range(0, len(alike), lanes.WIDTH)
            groups += [(replayer, alike[first : first + lanes.WIDTH]) for first in firsts]
        episodes = measures.episodes  # the error is measured after every one, for its mean
        costs = [work_of(replayer, self.runs, episodes, episodes) for replayer, _ in groups]
        expect_work(sum(costs))
        expect_runs(self.environment, self.runs, episodes)
        interpreted = sum(cost * len(alike) for cost, (_, alike) in zip(costs, groups, strict=True))

        scorers: list[Scorer] = []
        for replayer, alike in groups:
            if isinstance(replayer, Solver):
                scorers.append(partial(score_solver, replayer, measures, of_weights))
                continue
            assert isinstance(replayer, SamplingReplayer)
            if SCORE[replayer.variant].expect(interpreted):
                alphas = [0.0 if isinstance(e.alpha, str) else float(e.alpha) for e in alike]
                scorers.append(SamplingScorer(replayer, measures, of_weights, alphas).score)
            else:
                singles = (replace(replayer, learner=each) for each in alike)
                scorers += [SamplingScorer(each, measures, of_weights).score for each in singles]
        return scorers


def gather(
    tasks: Iterable[Callable[[], Scores]], blocks: int, per_block: int, threads: int | None
) -> Generator[Progress, None, None]:
    """Runs the tasks, `per_block` of them for each block of runs, and adds their scores up."""
    scores: Scores | None = None
    parts: list[Scores] = []
    with closing(in_order(lambda task: task(), tasks, threads)) as results:
        for done, part in enumerate(results, start=1):
            check_stop()
            parts.append(part)
            if len(parts) == per_block:
                scores = scores + side_by_side(parts) if scores else side_by_side(parts)
                parts = []
            yield Progress(done / (blocks * per_block), scores)


def spread_milestones(episodes: int, most: int) -> Ints:
    """At most so many episodes from 0 to the last, evenly spread."""
    return np.unique(np.linspace(0, episodes, min(most, episodes + 1)).round().astype(np.int64))


def _alike_but_for_alpha(learners: Sequence[Learner]) -> Iterator[list[Learner]]:
    """Neighbours that can share a pass over the episodes."""
    for _, group in groupby(learners, _all_but_alpha):
        for decaying, neighbours in groupby(group, lambda each: isinstance(each.alpha, str)):
            alike = list(neighbours)
            if decaying or "alpha" not in alike[0].parameters:
                yield from ([each] for each in alike)
            else:
                yield alike
