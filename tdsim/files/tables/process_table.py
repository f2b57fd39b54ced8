"""A process as a table: `state,next_state,probability,reward`, perhaps with actions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdsim.files.tables.cells import CellError, codes_of, flag_in, numbers_in
from tdsim.files.tables.columns import PROCESS, Placement
from tdsim.files.tables.episode_table import check_for_unread_flags
from tdsim.files.tables.names import (
    Names,
    misspelled_ends,
    name_in,
    near_misses,
    tidy,
    too_many_states,
)
from tdsim.files.tables.numbers import DecimalMarks, quoted, read_number, read_probability
from tdsim.files.tables.readings import Choices
from tdsim.files.tables.sheet import NEGATED, Block, Sheet
from tdsim.files.text import Progress, ignore_progress, on_line
from tdsim.model.arrays import Flags, kinds_of, totals
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_STATES
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.listed import name_for_end, of_moves, wrong_sums
from tdsim.model.processes.moves import Move, Moves, in_order_met
from tdsim.model.processes.process import Outcome, start_in

COLUMNS = (*PROCESS.required, "label")


def read_row(cells: Sequence[str], names: Names) -> Outcome:
    """`cells` are in the order of `COLUMNS`."""
    column = 0
    try:
        for column in (0, 1):
            if not names[cells[column]]:
                raise InputError(f"the {COLUMNS[column].replace('_', ' ')} is missing")
        chance = read_probability(cells[column := 2])
        reward = read_number(cells[column := 3], "reward")
    except InputError as error:
        raise CellError(column, str(error)) from error
    state, next_state = (names.spelled[names[cell]] for cell in cells[:2])
    return Outcome(state, chance, reward, next_state, cells[4] and tidy(cells[4]))


def read_moves(
    sheet: Sheet,
    placed: Placement | None = None,
    progress: Progress = ignore_progress,
    choices: Choices | None = None,
) -> Moves:
    choices = choices or {}
    if not placed:
        check_for_unread_flags(sheet, placed := sheet.place(PROCESS, choices), choices)
    ending = 0 if choices.get("done", "").startswith(NEGATED) else 1
    marks = DecimalMarks(sheet.delimiter, choices)
    return moves_in_blocks(sheet.blocks(placed, progress), marks, ending)


def moves_in_blocks(blocks: Iterable[Block], marks: DecimalMarks, ending: int = 1) -> Moves:
    """`ending` is the flag's value on an outcome that ends the episode."""
    names, words = Names(), {"": 0}
    action_of = cache(lambda cell: words.setdefault(name_in(cell), len(words)))
    label_of = cache(lambda cell: words.setdefault(tidy(cell), len(words)))
    parts: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    left: set[int] = set()
    for block in blocks:
        cells, blank = block.cells, [""] * len(block.lines)
        cells["reward"] = marks.see(cells["reward"], block.lines)
        flags = cells.get("terminated") or cells.get("done", blank)
        for row in np.flatnonzero((ends := codes_of(flag_in, flags)) < 0):
            cause = f"done must be true or false, not {quoted(flags[row])}"
            raise InputError(cause, block.lines[row])
        state = codes_of(names.__getitem__, cells["state"])
        left.update(state.tolist())
        if len(left) > MAX_STATES:
            raise too_many_states()
        to = codes_of(names.__getitem__, cells["next_state"])
        chance, reward = numbers_in(cells["probability"]), numbers_in(cells["reward"])
        sound = (state > 0) & (to > 0) & (chance >= 0) & (chance <= 1) & np.isfinite(reward)
        for row in np.flatnonzero(~sound):
            with on_line(block.lines[row]):
                read_row([cells.get(role, blank)[row] for role in COLUMNS], names)  # says why
        marks.see_probabilities(cells["probability"])
        columns: dict[str, NDArray[Any]] = {
            "state": state,
            "next_state": to,
            "action": codes_of(action_of, cells.get("action", blank)),
            "label": codes_of(label_of, cells.get("label", blank)),
            "probability": chance,
            "reward": reward,
            "line": np.fromiter(block.lines, np.int32),
            "ends": ends == ending,
        }
        for role, column in columns.items():
            parts[role].append(column)
    marks.check()
    read = {role: np.concatenate(parts.pop(role)) for role in list(parts)}
    lines, ended = read.pop("line"), read.pop("ends")
    moves = Moves((None, *names.spelled[1:]), tuple(words), **read)
    for index, fault in faults_among(moves):
        raise InputError(fault.cause, lines[index])
    return _ended_at(moves, ended) if ended.any() else moves


def _ended_at(moves: Moves, ended: Flags) -> Moves:
    """Ending belongs to the transition: the state that it leads into may have rows of its own.

    Those rows are dropped if nothing but an ending leads there, as to Gymnasium's goals and holes.
    """
    enters = (moves.next_state != moves.state) & (moves.probability != 0)
    passed = moves.among(np.append(moves.next_state[enters & ~ended], moves.state[0]))
    live = moves.among(moves.state) & (passed | ~moves.among(moves.next_state[enters & ended]))
    end = name_for_end(moves.named(np.flatnonzero(live)))
    names = tuple(dict.fromkeys((*moves.names, end)))
    to = np.where(ended & live[moves.next_state], names.index(end), moves.next_state)
    return replace(moves, names=names, next_state=to).where(live[moves.state])


def faults_among(listed: Iterable[Move]) -> Iterator[tuple[int, CellError]]:
    """What is wrong with rows that each make sense alone, and the first row that it concerns."""
    moves = Moves.of(listed)
    states, names = moves.named(in_order_met(moves.state)), [name or "" for name in moves.names]
    causes = dict(misspelled_ends(states, names))
    for row in np.flatnonzero(np.isin(moves.next_state, list(causes))).tolist():
        yield row, CellError(COLUMNS.index("next_state"), causes[moves.next_state[row]])
    kinds, firsts = kinds_of(moves.action, moves.state)
    groups = [
        f"from {row.state!r}" + (f" under action {action!r}" if action else "")
        for action, row in moves.where(firsts)
    ]
    for group, cause in wrong_sums(groups, totals(kinds, moves.probability).tolist()):
        yield int(firsts[group]), CellError(COLUMNS.index("probability"), cause)


def process_of(
    title: str, moves: Iterable[Move], start: str | Mapping[str, float] | None = None
) -> Environment:
    """`start` is a state or each one's chance, by default the first listed. Actions are uniform."""
    listed, starts = Moves.of(moves), {start: 1.0} if isinstance(start, str) else start or {}
    environment = of_moves(title, listed.after(Move("", start_in(*s)) for s in starts.items()))
    description = " ".join([environment.description, *_possible_slips(listed)])
    has_choices = bool(environment.actions and environment.actions.pairs > environment.end)
    return replace(
        environment,
        description=description + " Actions are chosen uniformly." * has_choices,
        control_description=description if environment.actions else "",
        lacks_a_policy=has_choices,
    )


def _possible_slips(moves: Moves) -> Iterator[str]:
    """A next state without rows is an end, and so a mistyped one cannot be refused."""
    states = moves.named(in_order_met(moves.state))
    for end, state in near_misses(moves.named(in_order_met(moves.next_state)), states):
        yield f"{end!r} has no rows, and so is an end: should it be {state!r}?"
