"""A process as a table: `state,next_state,probability,reward`, perhaps with actions."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import StringIO

from tdsim.files.tables.columns import PROCESS, Placement
from tdsim.files.tables.episode_table import Truths, doubt_unread_flags
from tdsim.files.tables.names import Names, misspelled_ends, name_in, tidy, too_many_states
from tdsim.files.tables.numbers import (
    DecimalMarks,
    quoted,
    read_number,
    read_probability,
    write_number,
)
from tdsim.files.tables.readings import Choices
from tdsim.files.tables.sheet import NEGATED, Block, Sheet, sheet_in
from tdsim.files.text import Progress, unwatched
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_STATES
from tdsim.model.processes.decisions import DecisionProcess, Move
from tdsim.model.processes.environment import Environment, counted
from tdsim.model.processes.listed import chance_of, name_for_end, of_moves, usual_label, wrong_sums
from tdsim.model.processes.policies import with_choices
from tdsim.model.processes.process import Outcome, start_in

COLUMNS = (*PROCESS.required, "label")

Policy = Mapping[str, Mapping[str, float]]  # the chance of each action, by state


class CellError(InputError):
    def __init__(self, column: int, cause: str) -> None:
        super().__init__(cause)
        self.column = column


def require_sheet(text: str, header: str = ",".join(PROCESS.required)) -> Sheet:
    if (sheet := sheet_in(text)) is None:
        cause = "line 1: no header was found" if text.strip() else "it is empty"
        raise InputError(f"{cause}; the table should start with {header}")
    return sheet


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


def write_row(row: Outcome, written: Callable[[float], str] = write_number) -> tuple[str, ...]:
    numbers = written(chance_of(row)), written(row.reward)
    return str(row.state), str(row.next_state), *numbers, row.label


def read_moves(
    sheet: Sheet,
    placed: Placement | None = None,
    progress: Progress = unwatched,
    choices: Choices | None = None,
) -> list[Move]:
    choices = choices or {}
    if not placed:
        doubt_unread_flags(sheet, placed := sheet.place(PROCESS, choices), choices)
    ending = 0 if choices.get("done", "").startswith(NEGATED) else 1
    marks = DecimalMarks(sheet.delimiter, choices)
    return moves_in_blocks(sheet.blocks(placed, progress), marks, ending)


def moves_in_blocks(blocks: Iterable[Block], marks: DecimalMarks, ending: int = 1) -> list[Move]:
    """`ending` is the flag's value on an outcome that ends the episode."""
    names, truths = Names(), Truths()
    ends: list[bool] = []
    moves: list[Move] = []
    lines: list[int] = []
    left: set[int] = set()
    for block in blocks:
        blank = [""] * len(block.lines)
        block.cells["reward"] = marks.see(block.cells["reward"], block.lines)
        flags = block.cells.get("terminated") or block.cells.get("done", blank)
        for line, flag in zip(block.lines, flags, strict=True):
            if truths[flag] < 0:
                raise InputError(f"line {line}: done must be true or false, not {quoted(flag)}")
            ends.append(truths[flag] == ending)
        columns = [block.cells.get(role, blank) for role in ("action", *COLUMNS)]
        left.update(names[cell] for cell in block.cells["state"])
        if len(left) > MAX_STATES:
            raise too_many_states()
        for line, action, *cells in zip(block.lines, *columns, strict=True):
            try:
                moves.append(Move(action and name_in(action), read_row(cells, names)))
            except InputError as error:
                raise InputError(f"line {line}: {error}") from error
        marks.vouch(block.cells["probability"])
        lines += block.lines
    marks.settle()
    for index, fault in faults_among(moves):
        raise InputError(f"line {lines[index]}: {fault}")
    return _ended_at(moves, ends) if any(ends) else moves


def _ended_at(moves: Sequence[Move], ends: Sequence[bool]) -> list[Move]:
    """Ending belongs to the transition: the state that it leads into may have rows of its own.

    Those rows are dropped if nothing but an ending leads there, as to Gymnasium's goals and holes.
    """
    entered = {True: set[str | None](), False: {moves[0].outcome.state}}
    for (_, row), ended in zip(moves, ends, strict=True):
        if row.next_state != row.state and chance_of(row):
            entered[ended].add(row.next_state)
    live = {str(row.state) for _, row in moves} - (entered[True] - entered[False])
    end = name_for_end(live)
    return [
        Move(action, row._replace(next_state=end) if ended and row.next_state in live else row)
        for (action, row), ended in zip(moves, ends, strict=True)
        if row.state in live
    ]


def faults_among(moves: Sequence[Move]) -> Iterator[tuple[int, CellError]]:
    """What is wrong with rows that each make sense alone, and the first row that it concerns."""
    states = [str(row.state) for _, row in moves]
    for index, cause in misspelled_ends(states, [str(row.next_state) for _, row in moves]):
        yield index, CellError(COLUMNS.index("next_state"), cause)
    groups = [
        f"from {row.state!r}" + (f" under action {action!r}" if action else "")
        for action, row in moves
    ]
    for index, cause in wrong_sums(groups, [chance_of(row) for _, row in moves]):
        yield index, CellError(COLUMNS.index("probability"), cause)


def actions_of(moves: Sequence[Move]) -> dict[str, dict[str, None]]:
    """Each state's actions, in order."""
    actions: dict[str, dict[str, None]] = {}
    for action, row in moves:
        actions.setdefault(str(row.state), {})[action] = None
    return actions


def under_policy(
    title: str, moves: Sequence[Move], starts: Mapping[str, float], policy: Policy | None = None
) -> Environment:
    """The process, with the policy to evaluate. Where it is silent, all actions are as likely."""
    environment = of_moves(
        title, [*(Move("", start_in(*start)) for start in starts.items()), *moves]
    )
    if environment.actions is None:
        return environment
    given = {state: policy[state] for state in environment.states if policy and state in policy}
    of_states = zip(environment.states, environment.actions.of_state, strict=True)
    uniform = sum(len(each) > 1 and state not in given for state, each in of_states)
    if policy is None:
        note = " Actions are chosen uniformly." if uniform else ""
    else:
        note = " Actions follow the given policy"
        note += f", or are uniform in the {counted(uniform, 'state')} it omits." if uniform else "."
    description, lacking = environment.description + note, policy is None and uniform > 0
    chosen = with_choices(environment, given)
    chosen = replace(chosen, control_description=environment.description)
    return replace(chosen, description=description, lacks_a_policy=lacking, original=None)


def write_table(rows: Sequence[Outcome]) -> str:
    """The rows that are not ways to start."""
    width = len(COLUMNS) if any(row.label for row in rows) else len(COLUMNS) - 1
    table = [COLUMNS, *(write_row(row) for row in rows if row.state is not None)]
    return _csv(cells[:width] for cells in table)


def write_moves(decisions: DecisionProcess) -> str:
    """Likewise, with actions. A label that goes without saying is left out."""
    end, table = name_for_end(decisions.states), [("action", *COLUMNS)]
    for action, row in decisions.moves():
        if row.state is not None:
            row = row._replace(next_state=row.next_state or end)
            label = "" if row.label == usual_label(action, row) else row.label
            table.append((action, *write_row(row._replace(label=label))))
    width = None if any(cells[-1] for cells in table[1:]) else -1
    return _csv(cells[:width] for cells in table)


def _csv(rows: Iterable[Sequence[str]]) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
