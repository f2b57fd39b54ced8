"""Many independent runs of one control learner, and what is measured of them."""

import numpy as np

from tdsim.engine.control.planner import Planner
from tdsim.engine.control.player import Names, Played, Player
from tdsim.engine.replay.runs import Summary
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents import measures
from tdsim.model.documents.study import VALUES, WEIGHTS

_MOST_RUNS_IN_A_BLOCK = 50
_EPISODES_IN_A_BLOCK = 12_500


def blocks_of(player: Player, runs: int, episodes: int) -> list[range]:
    """They never depend on the number of threads, so neither do the results."""
    at_once = _EPISODES_IN_A_BLOCK * (100 if isinstance(player, Planner) else 1)  # runs share plans
    size = int(np.clip(at_once // max(episodes, 1), 1, _MOST_RUNS_IN_A_BLOCK))
    return [range(first, min(first + size, runs)) for first in range(0, runs, size)]


def steps_of_a_run(player: Player, episodes: int, most: int) -> int | None:
    """Those of the first run; None if they are more than `most`."""
    steps, reached = 0, player.start
    while reached.episodes < episodes:
        tape, further = player.act(reached, episodes - reached.episodes)
        if (steps := steps + len(tape.rows)) > most:
            return None
        if further is None:
            break
        reached = further
    return steps


def summary_of(player: Player, milestones: Ints, names: Names, runs: range) -> Summary:
    """Of the named measures. Its values are by pair, and a table has no weights."""
    played = player.play(runs, milestones, names, kept=1)
    by_run = {name: curves_of(player, played, milestones, name) for name in names}
    remembered = played.results.values[:, 0]
    values = player.values_of(remembered)[:, : player.actions.pairs]
    by_run[VALUES] = np.where(np.isfinite(values), values, np.nan)
    if (weights := player.weights_of(remembered)) is not None:
        by_run[WEIGHTS] = weights
    return Summary.of(by_run, played.results, int(played.tally.cut_off.sum()))


def curves_of(player: Player, played: Played, milestones: Ints, name: str) -> Floats:
    """[run, milestone]. What belongs to an episode is the mean since the milestone before."""
    results, tally = played
    if name in (measures.ERROR, measures.FINAL_ERROR):
        return results.errors
    if name == measures.OPTIMAL:
        return tally.optimal_share
    episodes = np.diff(milestones, prepend=0).astype(np.float64)
    episodes[episodes == 0] = np.nan
    curves: Floats
    if name == measures.TOTAL_STEPS:
        curves = tally.steps.cumsum(axis=1)
    elif name == measures.FALSE_STARTS:
        curves = tally.false_starts / (episodes if len(player.criteria.judged) else np.nan)
    else:
        curves = (tally.returns if name == measures.RETURN else tally.steps) / episodes
    for run in np.flatnonzero(results.diverged_at):
        curves[run, milestones >= results.diverged_at[run]] = np.nan
    return curves
