"""Scores a learner whose values are solved for. Here the runs of a block go side by side."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from tdsim.engine.kernels import rms_error
from tdsim.engine.moments import Moments
from tdsim.engine.runs import Block
from tdsim.engine.scores import Measures, Scores, Stop
from tdsim.engine.solvers import BatchTD, Solver
from tdsim.model.arrays import Floats, totals
from tdsim.model.batch import batch_td_values

_MOST_STACKED = 2_000_000  # numbers in the equations that are solved in one call


class SolverScorer:
    def __init__(self, solver: Solver, measures: Measures) -> None:
        self._solver, self._measures = solver, measures

    def score(self, block: Block, stop: Stop) -> Scores:
        episodes, marks, states = self._measures
        place_of = {episode: place for place, episode in enumerate(marks.tolist())}
        total = np.zeros((block.runs, 1))
        errors = np.zeros((block.runs, 1, len(marks)))
        means, squares = np.zeros((2, 1, len(marks), states))
        for done, values in enumerate(self._values(block, stop)):
            with np.errstate(all="ignore"):
                error = rms_error(values.T, self._solver.yardstick, done)
            if done:
                total[:, 0] += error
            if (place := place_of.get(done)) is not None:
                errors[:, 0, place] = error
                if states:
                    moments = Moments.of(values)
                    means[0, place], squares[0, place] = moments.mean, moments.squares
        return Scores(
            Moments.of(total / episodes),
            Moments.of(errors),
            Moments(block.runs, means, squares),
            np.zeros(1, np.int64),
        )

    def _values(self, block: Block, stop: Stop) -> Iterator[Floats]:
        """V[run, state] after 0, 1, … episodes."""
        solver, episodes = self._solver, self._measures.episodes
        if isinstance(solver, BatchTD) and _can_stack(solver, block):
            yield from _stacked_batch_td(solver, block, episodes)
            return
        runs = [solver.values_after(block.tape, run * episodes) for run in range(block.runs)]
        for done in range(episodes + 1):
            values = [after(done) for after in takewhile(lambda _: not stop.requested, runs)]
            if stop.requested:
                return
            yield np.array(values)


def _can_stack(solver: BatchTD, block: Block) -> bool:
    """Whether the equations are small, and all have one solution: no episode ends in a loop."""
    tape, end = block.tape, solver.environment.end
    all_end = bool((tape.state_of_row[tape.rows[tape.bounds[1:] - 1]] == end).all())
    return (all_end or solver.gamma < 1) and tape.episodes * (end + 1) ** 2 <= _MOST_STACKED


def _stacked_batch_td(solver: BatchTD, block: Block, episodes: int) -> Floats:
    """The values after every episode of every run, in one call: calls cost more than sums."""
    tape, environment, end = block.tape, solver.environment, solver.environment.end
    episode = np.repeat(np.arange(tape.episodes), np.diff(tape.bounds))
    leaving = episode * (end + 1) + environment.source_of_row[tape.rows]

    def so_far(groups: np.ndarray, amounts: Floats, *shape: int) -> Floats:
        sums = totals(groups, amounts, tape.episodes * int(np.prod(shape)))
        return sums.reshape(block.runs, episodes, *shape)[:, :, :end].cumsum(axis=1)

    arriving = leaving * (end + 1) + tape.state_of_row[tape.rows]
    moves = so_far(arriving, np.ones(len(arriving)), end + 1, end + 1)
    rewards = so_far(leaving, tape.reward_of_row[tape.rows], end + 1)
    initial = solver.start.values
    values = batch_td_values(moves, rewards, solver.gamma, initial).swapaxes(0, 1)
    return np.concatenate((np.broadcast_to(initial, (1, block.runs, end)), values))
