"""Logs with a row for each state visited, so that one row of an episode is not a step.

Either the last row has no reward, or each reward is the one received on arriving.
"""

from dataclasses import replace

import numpy as np

from tdsim.files.tables.names import is_end_word
from tdsim.files.tables.readings import Choices, either
from tdsim.files.tables.steps import Steps
from tdsim.model.arrays import Flags
from tdsim.model.errors import InputError


def without_final_rows(steps: Steps, last: Flags, choices: Choices) -> tuple[Steps, Flags]:
    """Rows that are all steps, and which of them are the last of their episodes."""
    first = np.roll(last, 1)
    final = np.isnan(steps.reward)
    if _rewards_are_on_arrival(steps, first, last, choices):
        steps, final = _moved_up(steps, first, last), last
    elif steps.is_first is not None and steps.next_state is None and not steps.reward[last].any():
        final = last  # as in RLDS, where the last observation's reward is a filler
    missing = np.isnan(steps.reward) & ~(final & last & ~first)
    if not final[last].all():  # then a forgotten reward is as likely, unless the state is an end
        missing |= final & steps.appears_in(~final)[steps.state]
    if missing.any():
        raise InputError("the reward is missing", steps.line[missing.argmax()])
    if not final.any():
        return steps, last
    before = np.roll(final & ~first, -1)
    flags = {
        name: column | (before & np.roll(column, -1))
        for name in ("terminated", "done", "truncated")
        if (column := getattr(steps, name)) is not None
    }
    following = np.where(before, np.roll(steps.state, -1), steps.following)
    kept = np.flatnonzero(~final)
    if not len(kept):
        raise InputError("no step is left: every episode is a single state")
    return replace(steps, next_state=following, **flags).in_order(kept), (last | before)[kept]


def _moved_up(steps: Steps, first: Flags, last: Flags) -> Steps:
    """Each reward on the row of the state that was left to earn it."""
    action, chance = steps.action, steps.behaviour
    if action is not None and not action[first].any():  # it too is logged on arrival
        action, chance = np.roll(action, -1), None if chance is None else np.roll(chance, -1)
    return replace(
        steps,
        reward=np.where(last, 0.0, np.roll(steps.reward, -1)),
        action=action,
        behaviour=chance,
    )


def _rewards_are_on_arrival(steps: Steps, first: Flags, last: Flags, choices: Choices) -> bool:
    if "rewards" in choices:
        return choices["rewards"] == "arriving"
    reward = steps.reward
    if steps.next_state is not None or (first & last).all():
        return False
    if np.isnan(reward[first]).all():
        return True
    if reward[first].any() or np.isnan(reward).any() or not reward.any():
        return False
    # Every episode begins with a reward of 0, which is common: it takes more to raise a doubt.
    between = ~first & ~last
    never_left = not (steps.appears_in(last) & steps.appears_in(~last)).any()
    pays_later = (steps.appears_in(first) & steps.appears_in(between & (reward != 0))).any()
    always_pays = between.sum() > 2 and reward[between].all()
    named_ends = all(is_end_word(steps.names[code]) for code in np.unique(steps.state[last]))
    doubtful = never_left and (pays_later or always_pays or named_ends)
    if doubtful or (steps.is_first is not None and reward[last].any()):
        raise either(
            "every episode's first reward is 0, as if each reward were for arriving "
            "in its row's state",
            "rewards",
            "a reward is for leaving its row's state",
            "a reward is for arriving in it",
            line=steps.line[0],
        )
    return False
