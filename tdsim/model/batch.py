"""Batch TD(0): the values of the process that the data makes most likely (section 6.3).

Batch Monte-Carlo needs nothing of its own: the mean return is what Monte-Carlo finds with 1/N.
"""

import math

import numpy as np

from tdsim.model.arrays import Floats, Ints, totals
from tdsim.model.environment import Environment
from tdsim.model.process import may_never_end
from tdsim.model.tape import Tape

NO_ANSWER = (
    "batch TD has no answer yet: the data holds a closed loop that never ends, and with γ = 1 its "
    "rewards add up for ever; choose γ below 1, or add an episode that leaves the loop"
)


def row_counts(tape: Tape, first: int, last: int) -> Ints:
    """How often each outcome occurs in episodes `first` to `last` − 1."""
    rows = tape.rows[tape.bounds[first] : tape.bounds[last]]
    return np.bincount(rows, minlength=len(tape.state_of_row))


def tally(environment: Environment, counts: Ints) -> tuple[Floats, Floats]:
    """From counts of outcomes: N[s, s′] with the end's column, and each state's summed reward."""
    end, given = environment.end, environment.given
    seen = np.flatnonzero((counts > 0) & (environment.source_of_row != end))
    sources, times = (
        environment.source_of_row[seen].astype(np.int64),
        counts[seen].astype(np.float64),
    )
    moves = totals(sources * (end + 1) + given.state_of_row[seen], times, end * (end + 1))
    return moves.reshape(end, end + 1), totals(sources, times * given.reward_of_row[seen], end)


def tally_runs(
    environment: Environment, tape: Tape, runs: int, marks: Ints
) -> tuple[Floats, Floats]:
    """The same for equally long runs on one tape, with [mark, run] as leading axes."""
    places = environment.end + 1
    run, episode = np.divmod(np.arange(tape.episodes), max(1, tape.episodes // runs))
    groups = np.searchsorted(marks, episode, "right") * runs + run  # by the first mark to count it
    leaving = (
        np.repeat(groups, np.diff(tape.bounds)) * places + environment.source_of_row[tape.rows]
    )

    def so_far(cells: Ints, amounts: Floats, *shape: int) -> Floats:
        whole = (len(marks) + 1, runs, *shape)
        return totals(cells, amounts, math.prod(whole)).reshape(whole)[:-1, :, :-1].cumsum(axis=0)

    arriving = leaving * places + tape.state_of_row[tape.rows]
    moves = so_far(arriving, np.ones(len(arriving)), places, places)
    return moves, so_far(leaving, tape.reward_of_row[tape.rows], places)


def batch_td_values(moves: Floats, rewards: Floats, gamma: float, initial: Floats) -> Floats:
    """Solves N(s) V(s) = Σ r + γ Σ N(s, s′) V(s′). All NaN where that has no one solution.

    A state that was never left keeps its initial value. Leading axes stack several tallies, which
    must then be known to hold no closed loop.
    """
    ever_left = moves.any(axis=(*range(moves.ndim - 2), -1))
    left = np.flatnonzero(ever_left)
    moves = moves[..., left, :]
    visits, within = moves.sum(axis=-1), moves[..., left]
    values = np.broadcast_to(initial, rewards.shape).copy()
    if gamma == 1 and moves.ndim == 2 and _has_closed_loop(within, visits):
        return values * np.nan
    known = rewards[..., left] + gamma * (moves[..., :-1] @ np.where(ever_left, 0, initial))
    known = np.where(visits > 0, known, initial[left])
    equations = np.maximum(visits, 1)[..., None] * np.eye(len(left)) - gamma * within
    values[..., left] = np.linalg.solve(equations, known[..., None])[..., 0]
    return values


def _has_closed_loop(within: Floats, visits: Floats) -> bool:
    links = np.column_stack((within, visits - within.sum(axis=1)))
    sources, targets = (ends.astype(np.uint32) for ends in np.nonzero(links))
    return bool(may_never_end(len(within), sources, targets).any())
