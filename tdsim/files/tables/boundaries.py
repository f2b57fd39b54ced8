"""Where the episodes in a table of steps begin, end and are cut off."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from tdsim.files.tables.names import misspelled_ends
from tdsim.model.arrays import Flags, Floats, Index, Ints
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import counted
from tdsim.model.processes.tape import Tape, bounds_from

Codes = NDArray[np.int32]


@dataclass(frozen=True)
class Steps:
    """A table's columns. States are numbers into `names`, where 0 is an empty cell."""

    names: list[str]
    line: Codes
    state: Codes
    reward: Floats
    next_state: Codes | None = None
    episode: Codes | None = None  # numbered as they first appear
    step: Floats | None = None
    terminated: Flags | None = None
    done: Flags | None = None
    truncated: Flags | None = None

    def in_order(self, rows: Ints) -> "Steps":
        columns = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return replace(self, **{name: c[rows] for name, c in columns.items() if c is not None})

    def flag(self, column: Flags | None) -> Flags:
        return np.zeros(len(self.state), np.bool_) if column is None else column

    @property
    def following(self) -> Codes:
        return np.zeros_like(self.state) if self.next_state is None else self.next_state

    @property
    def says_what_ends(self) -> bool:
        return self.terminated is not None or self.done is not None


def cut_into_episodes(steps: Steps) -> tuple[list[str], Tape, list[str]]:
    """The states in order of appearance, the tape, and a sentence for each thing assumed."""
    notes: list[str] = []
    _refuse_misspelled_ends(steps)
    steps = _gathered(steps, notes)
    last = np.flatnonzero(_last_rows(steps, notes))
    ended = _ended(steps, last, notes)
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
    return *_tape(steps, kept, lengths[lengths > 0], final[lengths > 0]), notes


def _refuse_misspelled_ends(steps: Steps) -> None:
    left = (steps.names[code] for code in np.flatnonzero(np.bincount(steps.state)))
    for code, cause in misspelled_ends(left, steps.names):
        raise InputError(f"line {steps.line[(steps.following == code).argmax()]}: {cause}")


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
                f"line {steps.line[row]}: the step number goes back within an episode; "
                "sort the rows, and give each episode a name of its own"
            )
    return steps


def _last_rows(steps: Steps, notes: list[str]) -> Flags:
    flagged = steps.flag(steps.terminated) | steps.flag(steps.done) | steps.flag(steps.truncated)
    following = steps.following
    broken = np.append(following[:-1] != steps.state[1:], True)
    if steps.episode is None:
        # An empty next state marks an end, unless flags are there to do that.
        unknown = steps.says_what_ends or steps.next_state is None
        last: Flags = flagged | (broken & (following != 0) if unknown else broken)
        if steps.next_state is None and not steps.says_what_ends and steps.truncated is None:
            if steps.step is not None and (again := np.diff(steps.step) <= 0).any():
                notes.append("An episode was taken to end where the step numbers start again.")
                last[:-1] = again
            else:
                notes.append("No column tells episodes apart, so the rows were taken as one.")
        last[-1] = True
        return last
    last = np.append(np.diff(steps.episode) != 0, True)
    for row in np.flatnonzero(flagged & ~last)[:1]:
        raise InputError(
            f"line {steps.line[row + 1]}: this episode goes on, "
            f"although line {steps.line[row]} is flagged as its last"
        )
    for row in np.flatnonzero(broken & (following != 0) & ~last)[:1]:
        raise InputError(
            f"line {steps.line[row + 1]}: the state is {steps.names[steps.state[row + 1]]!r}, but "
            f"line {steps.line[row]} of the same episode led to {steps.names[following[row]]!r}"
        )
    return last


def _ended(steps: Steps, last: Ints, notes: list[str]) -> Flags:
    """For each episode, whether it ended rather than being cut off."""
    arrival, truncated = steps.following[last], steps.flag(steps.truncated)[last]
    left = np.zeros(len(steps.names), np.bool_)
    left[steps.state] = True
    if steps.says_what_ends:
        ended = steps.flag(steps.terminated)[last] | (steps.flag(steps.done)[last] & ~truncated)
    else:
        ended = ~left[arrival] & ~truncated
        if steps.next_state is None and steps.truncated is None:
            notes.append("With no done column, an episode's last row was taken to end it.")
    # To reach a state that ends other episodes, and that nothing leaves, is to end.
    terminal = np.zeros_like(left)
    terminal[arrival[ended & (arrival != 0)]] = True
    arrived: Flags = (terminal & ~left)[arrival]
    return ended | arrived


def _tape(steps: Steps, kept: Flags, lengths: Ints, final: Codes) -> tuple[list[str], Tape]:
    bounds = bounds_from(lengths + 1)
    codes = np.insert(steps.state[kept], np.cumsum(lengths), final)
    rewards = np.insert(steps.reward[kept], np.cumsum(lengths) - lengths, 0.0)
    first_seen = np.full(len(steps.names), len(codes))
    np.minimum.at(first_seen, codes, np.arange(len(codes)))
    first_seen[0] = len(codes)
    order = np.argsort(first_seen)[: int((first_seen < len(codes)).sum())]
    numbers = np.full(len(steps.names), len(order), Index)
    numbers[order] = np.arange(len(order))
    tape = Tape(np.arange(len(codes), dtype=Index), bounds, numbers[codes], rewards)
    return [steps.names[code] for code in order], tape
