"""Batch TD(0): the values of the process that the data makes most likely (section 6.3).

Batch Monte-Carlo needs nothing of its own: the mean return is what Monte-Carlo finds with 1/N.
"""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Indices, Ints, totals
from tdsim.model.exact.linear import fixed_point, stacked_totals
from tdsim.model.learning.importance import NONE, ORDINARY
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import may_never_end
from tdsim.model.processes.tape import Tape

NO_ANSWER = (
    "batch TD has no answer yet: the data holds a closed loop that never ends, and with γ = 1 its "
    "rewards add up for ever; choose γ below 1, or add an episode that leaves the loop"
)


class Transitions(NamedTuple):
    """The steps seen, by where they led. A pair of states may be listed more than once."""

    sources: Indices | Ints
    targets: Indices | Ints
    counts: Floats  # leading axes stack several tallies, which must hold no closed loop
    rewards: Floats  # summed, and stacked likewise
    visits: Floats | None = None  # what each counts as in N(s), if not as `counts`


def row_counts(tape: Tape, first: int, last: int) -> Ints:
    """How often each outcome occurs in episodes `first` to `last` − 1."""
    rows = tape.rows[tape.bounds[first] : tape.bounds[last]]
    return np.bincount(rows, minlength=len(tape.state_of_row))


def tally(environment: Environment, counts: Ints, correction: str = NONE) -> Transitions:
    """From the count of each outcome. With a correction, each counts ρ times."""
    rows = np.flatnonzero(counts)
    return tally_rows(environment, rows, counts[rows].astype(np.float64), correction)


def tally_rows(
    environment: Environment, rows: Indices | Ints, counts: Floats, correction: str
) -> Transitions:
    """From some outcomes, each with its count."""
    sources, given = environment.source_of_row[rows], environment.given
    times = counts if correction == NONE else counts * environment.ratio_of_row[rows]
    visits = counts if correction == ORDINARY else times
    targets = np.where(times, given.state_of_row[rows], environment.end)
    seen = np.flatnonzero((visits > 0) & (sources != environment.end))
    rewards = times * given.reward_of_row[rows]
    return Transitions(sources[seen], targets[seen], times[seen], rewards[seen], visits[seen])


def tally_runs(environment: Environment, tape: Tape, runs: int, milestones: Ints) -> Transitions:
    """For equally long runs on one tape, with [milestone, run] as leading axes."""
    end = environment.end
    pair_of_row = environment.source_of_row.astype(np.int64) * (end + 1) + tape.state_of_row
    pairs = pair_of_row[tape.rows]
    seen = np.bincount(pairs) > 0
    sources, targets = np.divmod(np.flatnonzero(seen), end + 1)
    run, episode = np.divmod(np.arange(tape.episodes), max(1, tape.episodes // runs))
    # An episode is filed under the first milestone that counts it.
    groups = np.searchsorted(milestones, episode, "right") * runs + run
    cells = np.repeat(groups, np.diff(tape.bounds)) * len(sources) + (np.cumsum(seen) - 1)[pairs]
    steps = np.count_nonzero(sources != end)  # the ways to start come last

    def so_far(amounts: Floats) -> Floats:
        sums = totals(cells, amounts, (len(milestones) + 1) * runs * len(sources))
        return sums.reshape(len(milestones) + 1, runs, len(sources))[:-1, :, :steps].cumsum(axis=0)

    counts, rewards = so_far(np.ones(len(cells))), so_far(tape.reward_of_row[tape.rows])
    return Transitions(sources[:steps], targets[:steps], counts, rewards)


def batch_td_values(seen: Transitions, gamma: float, initial: Floats) -> Floats:
    """Solves N(s) V(s) = Σ r + γ Σ N(s, s′) V(s′). All NaN where that has no one solution.

    A state that was never left keeps its initial value, and so stops a loop as the end does.
    """
    left = np.flatnonzero(np.bincount(seen.sources))
    unknowns, settled = len(left), np.append(initial, 0.0)
    place = np.full(len(settled), unknowns)
    place[left], settled[left] = np.arange(unknowns), 0
    sources, targets, counts = place[seen.sources], place[seen.targets], seen.counts
    values = np.broadcast_to(initial, (*counts.shape[:-1], len(initial))).copy()
    if gamma == 1 and counts.ndim == 1 and may_never_end(unknowns, sources, targets).any():
        return values * np.nan

    visits = stacked_totals(sources, counts if seen.visits is None else seen.visits, unknowns)
    divisors = np.where(visits > 0, visits, 1)
    sums = stacked_totals(sources, seen.rewards + gamma * counts * settled[seen.targets], unknowns)
    known = np.where(visits > 0, sums / divisors, initial[left])
    onward = targets != unknowns
    chances = counts[..., onward] / divisors[..., sources[onward]]
    try:
        values[..., left] = fixed_point(known, sources[onward], targets[onward], gamma * chances)
    except np.linalg.LinAlgError:  # ratios can make a loop's weight exactly 1
        return values * np.nan
    return values
