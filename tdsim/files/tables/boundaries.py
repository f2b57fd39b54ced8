"""Where the episodes in a table of steps begin, end and are cut off."""

from dataclasses import replace

import numpy as np

from tdsim.files.tables.final_rows import without_final_rows
from tdsim.files.tables.names import (
    is_end_word,
    is_sure_end,
    misspelled_ends,
    note_on_lookalikes,
    renumbered,
    with_actions,
)
from tdsim.files.tables.numbers import quoted
from tdsim.files.tables.readings import Choices, either
from tdsim.files.tables.steps import Steps
from tdsim.model.arrays import Flags, Index, Ints
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment, counted, of_tape
from tdsim.model.processes.tape import Tape, bounds_from


def cut_into_episodes(
    steps: Steps, actions: list[str], title: str, choices: Choices
) -> Environment:
    """`actions` are the names that the steps' actions are numbers into."""
    notes: list[str] = []  # a sentence for each thing assumed
    if choices.get("lookalikes") != "different":
        _refuse_misspelled_ends(steps)
    steps = _with_closing_rows(steps, choices)
    steps = _gathered(_with_repeats_apart(steps, choices), notes)
    steps, is_last = without_final_rows(steps, _last_rows(steps, notes), choices)
    last = np.flatnonzero(is_last)
    ended = _ended(steps, last, notes, choices)
    lengths = np.diff(last, prepend=-1)
    final = np.where(ended, 0, steps.following[last])  # the state that each episode stops in
    kept = np.ones(len(steps.state), np.bool_)
    if (blind := ~ended & (final == 0)).any():
        final[blind], kept[last[blind]] = steps.state[last[blind]], False
        lengths -= blind
        notes.append(
            f"For want of a next state, {counted(int(blind.sum()), 'episode')} "
            "stopped at the last row's own state, without that row's reward."
        )
    if not lengths.any():
        raise InputError("no step is left: every episode is one row, cut off with no next state")
    if empty := int((lengths == 0).sum()):
        notes.append(f"That left {empty:,} without a step, and out of the count.")
    lengths, final = lengths[lengths > 0], final[lengths > 0]

    stops = np.cumsum(lengths)
    starts = stops - lengths  # where each episode gets one more row, for its first state
    states, visited = renumbered(steps.names, np.insert(steps.state[kept], stops, final))
    rewards = np.insert(steps.reward[kept], starts, 0.0)
    tape = Tape(np.arange(len(visited), dtype=Index), bounds_from(lengths + 1), visited, rewards)
    environment = of_tape(title, states, tape, [*notes, *note_on_lookalikes(states, choices)])
    if steps.action is None:
        return environment
    chances = None if steps.behaviour is None else np.insert(steps.behaviour[kept], starts, 1.0)
    environment = replace(environment, logged_chances=chances)
    return with_actions(environment, actions, np.insert(steps.action[kept], starts, 0))


def _refuse_misspelled_ends(steps: Steps) -> None:
    left = (steps.names[code] for code in np.flatnonzero(np.bincount(steps.state)))
    for code, cause in misspelled_ends(left, steps.names):
        raise InputError(cause, steps.line[(steps.following == code).argmax()])


def _with_closing_rows(steps: Steps, choices: Choices) -> Steps:
    """Where no column marks the episodes, a row such as `terminal,0` may close each one."""
    if steps.episode is not None or steps.flagged.any() or choices.get("closing") == "states":
        return steps
    words = [is_end_word(name) or name.casefold() == "reset" for name in steps.names]
    closing = np.array(words)[steps.state]
    paid = np.nan_to_num(steps.reward) != 0
    goes_on = closing[:-1] & ~np.isnan(steps.reward[:-1]) & ~steps.after_gap[1:]
    if not goes_on.any() or (closing & np.roll(closing, 1)).any():
        return steps  # no episode is empty, so two in a row are ordinary states, as tails are
    row = int(goes_on.argmax())
    name, line = steps.names[steps.state[row]], steps.line[row]
    if "closing" not in choices and (paid[closing].any() or not is_sure_end(name)):
        meanings = "such rows close episodes", "it is an ordinary state"
        raise either(f"{quoted(name)} may close an episode", "closing", *meanings, line=line)
    if paid[closing].any():
        return replace(steps, done=closing)
    return replace(steps, reward=np.where(closing, np.nan, steps.reward))


def _with_repeats_apart(steps: Steps, choices: Choices) -> Steps:
    """An episode's name may come back because episodes interleave, or because counting restarts."""
    if steps.episode is None or not (back := np.diff(steps.episode) < 0).any():
        return steps
    begins = np.append(True, np.diff(steps.episode) != 0)
    repeats = choices.get("repeats")
    if repeats is None:
        returns = int(back.argmax()) + 1
        if steps.flagged.any():
            repeats = "new" if steps.flagged[np.roll(begins, -1)][:-1].all() else "same"
        elif steps.step is not None:
            repeats = "new" if (steps.step[begins] == steps.step.min()).all() else "same"
        elif begins[:returns].all() or steps.next_state is not None:
            repeats = "same"  # they take turns, or their next states will be checked
        else:
            cause = "an earlier episode's number comes back"
            meanings = "it is the same episode", "it is a new episode"
            raise either(cause, "repeats", *meanings, line=steps.line[returns])
    return replace(steps, episode=np.cumsum(begins, dtype=np.int32)) if repeats == "new" else steps


def _gathered(steps: Steps, notes: list[str]) -> Steps:
    """Each episode's rows together, and in the order of their step numbers if they have any."""
    if steps.episode is None:
        return steps
    if (np.diff(steps.episode) < 0).any():
        steps = steps.in_order(np.argsort(steps.episode, kind="stable"))
    episode, step = steps.episode, steps.step
    assert episode is not None
    if step is not None and np.isfinite(step).all():
        within = np.diff(episode) == 0
        if (goes_back := within & (np.diff(step) < 0)).any():
            order = np.lexsort((step, episode))
            if (np.diff(step[order])[within] > 0).all():
                notes.append("Rows were put in the order of their step numbers.")
                return steps.in_order(order)
            row = int(goes_back.argmax()) + 1
            raise InputError(
                "the step number goes back within an episode; "
                "sort the rows, and give each episode a name of its own",
                line=steps.line[row],
            )
    return steps


def _last_rows(steps: Steps, notes: list[str]) -> Flags:
    flagged = steps.flagged
    # A last row without a reward holds the state reached, and may follow the flag.
    no_reward = np.isnan(steps.reward)
    holds_final = no_reward & ~no_reward[0]
    early = flagged & np.roll(holds_final, -1)
    flagged = (flagged & ~early) | np.roll(early, 1)
    following = steps.following
    broken = np.append(following[:-1] != steps.state[1:], True)
    if steps.episode is None:
        # An empty next state marks an end, unless flags are there to do that.
        unknown = steps.says_what_ends or steps.next_state is None
        last: Flags = flagged | (broken & (following != 0) if unknown else broken)
        last |= holds_final | np.roll(steps.flag(steps.is_first), -1)
        if no_reward[0]:  # each episode begins with such a row
            last |= np.roll(no_reward, -1)
        if steps.next_state is None:
            last |= _unflagged_ends(steps, last, notes)
        last[-1] = True
        return last
    last = np.append(np.diff(steps.episode) != 0, True)
    for row in np.flatnonzero(flagged & ~last)[:1]:
        raise InputError(
            f"this episode goes on, although line {steps.line[row]} is flagged as its last",
            line=steps.line[row + 1],
        )
    for row in np.flatnonzero(broken & (following != 0) & ~last)[:1]:
        raise InputError(
            f"the state is {steps.names[steps.state[row + 1]]!r}, but "
            f"line {steps.line[row]} of the same episode led to {steps.names[following[row]]!r}",
            line=steps.line[row + 1],
        )
    return last


def _unflagged_ends(steps: Steps, last: Flags, notes: list[str]) -> Flags:
    """Where the step numbers start again, or else before a gap."""
    gaps = np.append(steps.after_gap[1:], False)
    if steps.step is not None and (again := np.append(np.diff(steps.step) <= 0, False)).any():
        if (again & ~last).any():
            notes.append("An episode was taken to end where the step numbers start again.")
        return again
    if steps.says_what_ends or steps.truncated is not None or last[:-1].any():
        return last
    if gaps.any() and not (gaps[:-1].all() and len(gaps) > 2) and steps.step is None:
        return gaps  # double spacing, on the other hand, separates nothing
    notes.append("No column tells episodes apart, so the rows were taken as one.")
    return last


def _ended(steps: Steps, last: Ints, notes: list[str], choices: Choices) -> Flags:
    """For each episode, whether it ended rather than being cut off."""
    arrival, truncated = steps.following[last], steps.flag(steps.truncated)[last]
    left = np.zeros(len(steps.names), np.bool_)
    left[steps.state] = True
    if steps.says_what_ends:
        ended = steps.flag(steps.terminated)[last] | (steps.flag(steps.done)[last] & ~truncated)
    elif "last" in choices:
        ends: Flags = ~truncated & ((choices["last"] == "ends") | ~left[arrival])
        return ends
    else:
        ended = ~left[arrival] & ~truncated
        _check_for_ends_in_place(steps, last[~truncated])
        if steps.next_state is None and steps.truncated is None:
            notes.append("With no done column, an episode's last row was taken to end it.")
    # To reach a state that ends other episodes, and that nothing leaves, is to end.
    terminal = np.zeros_like(left)
    terminal[arrival[ended & (arrival != 0)]] = True
    arrived: Flags = (terminal & ~left)[arrival]
    return ended | arrived


def _check_for_ends_in_place(steps: Steps, last: Ints) -> None:
    """A last row that stays in its state may be an end, as when a blackjack player sticks."""
    stays = steps.following == steps.state
    action = np.zeros_like(steps.state) if steps.action is None else steps.action
    ends_so = last[stays[last]]
    stays[last] = False
    if len(last) > 1 and steps.truncated is None:
        for row in ends_so[~np.isin(action[ends_so], action[stays])][:1]:
            raise either(
                "an episode stops where it stands, and there is no done column to say why",
                "last",
                "every episode ends at its last row",
                "one that stops in a state that others leave was cut off",
                line=steps.line[row],
            )
