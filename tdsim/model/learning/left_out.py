"""What Monte-Carlo leaves out where episodes do not end, in words for the user."""

import numpy as np

from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment, count_cut_off

_MOST_NAMED = 3
_NO_RETURNS = "Monte-Carlo learns nothing from a cut-off episode: it has no return."


def why_left_out(environment: Environment, learner: Learner, episodes: int | None = None) -> str:
    """Empty if nothing is. Data is replayed for so many `episodes`, by default once through."""
    if not learner.method.needs_returns or learner.code:
        return ""
    if environment.data is None:
        return _about_states(environment, states_left_out(environment, learner))
    data = environment.data
    episodes = data.episodes if episodes is None else episodes
    passes, rest = divmod(episodes, data.episodes)
    cut_off = passes * environment.cut_off_in_data + count_cut_off(
        data.first(rest), environment.end
    )
    if not cut_off:
        return ""
    if cut_off == episodes:
        return _NO_RETURNS
    return (
        f"Monte-Carlo leaves out {cut_off:,} of {episodes:,} episodes, as it learns nothing from "
        "one that is cut off. That favours short episodes, so its estimates may be biased."
    )


def why_cut_off(environment: Environment, learner: Learner, cut_off: int, episodes: int) -> str:
    """For control, where that depends on the learner. Empty if no episode was."""
    if not cut_off or (environment.data and not learner.method.needs_returns):
        return ""
    counted = f"{cut_off:,} of {episodes:,} episodes {'was' if cut_off == 1 else 'were'} cut off."
    return f"{counted} {_NO_RETURNS}" if learner.method.needs_returns else counted


def states_left_out(environment: Environment, learner: Learner) -> list[str]:
    """Those that the policy's episodes visit, and that the learner never estimates."""
    if not learner.method.needs_returns or learner.code or learner.method.task == CONTROL:
        return []
    left_out = environment.reachable & ~environment.sure_to_end
    return [environment.states[state] for state in np.flatnonzero(left_out).tolist()]


def _about_states(environment: Environment, names: list[str]) -> str:
    if not names:
        return ""
    process = environment.process
    assert process
    if process.trapped[process.reachable].all():
        return _NO_RETURNS
    which = ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names):,} states"
    return (
        f"Monte-Carlo does not estimate {which}: an episode may never end from there, and those "
        "that do end are a biased sample. The initial value stays, and counts in the error."
    )
