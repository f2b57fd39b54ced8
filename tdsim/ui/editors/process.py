"""A process as a table of outcomes, above its Bellman equations."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from PySide6.QtWidgets import QSizePolicy

from tdsim.files.tables.cells import CellError
from tdsim.files.tables.columns import PROCESS
from tdsim.files.tables.headers import sheet_in
from tdsim.files.tables.names import Names, name_in
from tdsim.files.tables.numbers import write_number
from tdsim.files.tables.process_table import COLUMNS, faults_among, read_row
from tdsim.files.tables.write_process import write_row
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.listed import moves_of, of_moves
from tdsim.model.processes.moves import Move, chance_of, usual_label
from tdsim.model.processes.process import Outcome, start_in
from tdsim.ui.editors.bellman import BellmanList
from tdsim.ui.editors.editor import Editor, Verdict
from tdsim.ui.editors.table import Place, Rows, Table
from tdsim.ui.state.mine import Mine
from tdsim.ui.state.store import Store
from tdsim.ui.widgets.basics import Button, Menu, label
from tdsim.ui.widgets.layout import row

Starts = tuple[tuple[str, float], ...] | None  # (): the first listed; None: any state, equally

_HEADINGS = ("State", "Next", "Prob.", "Reward", "Label", "Action")
_ROLES = (*COLUMNS, "action")
_PROBABILITY = COLUMNS.index("probability")
_HINT = "A row for each outcome. A state without rows is terminal. Actions are optional."


class Listing(NamedTuple):
    rows: Rows
    starts: Starts = ()


_FIRST_DRAFT = Listing((("A", "end", "1", "0", "", ""),))  # the least that makes a process


class ProcessEditor(Editor[Listing]):
    kind, heading, column_width = "process", "Reward process", 500
    starts_blank = True

    def __init__(self, store: Store, mine: Mine) -> None:
        super().__init__(store, mine, _FIRST_DRAFT)
        self._table = _OutcomeTable("Outcomes", _HEADINGS)
        self._table.cells.edited.connect(self._take_rows)
        self._start = Menu("Start state")
        self._start.chosen.connect(lambda starts: self.change(self.draft._replace(starts=starts)))
        self._equations = BellmanList()
        for each in (self._table, self._equations):
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        tools = row(
            None,
            label("Start in", "note"),
            (self._start, 1),
            Button("Add row", self._table.add_row, "link"),
            Button("Remove row", self._table.remove_rows, "link"),
        )
        above = label(_HINT, "note", wrap=True), (self._table, 3), tools
        self.lay_out(above, [(self._equations, 2)], self._table)

    def draft_of(self, environment: Environment) -> Listing:
        moves = moves_of(environment)
        starts = tuple(
            (str(each.next_state), chance_of(each)) for _, each in moves if not each.state
        )
        written = cache(write_number)  # a long table has few different numbers
        listed = (move for move in moves if move.outcome.state)
        rows = tuple((*write_row(_without_usual_label(*m), written), m.action) for m in listed)
        if starts == ((environment.states[0], 1.0),):
            return Listing(rows)
        return Listing(rows, None if starts == _equally(environment.states) else starts)

    def unpacked(self, packed: Any) -> Listing:
        rows, starts = packed
        rows = ([*cells, ""] for cells in rows)  # older drafts have no actions
        return Listing(
            tuple(tuple(str(cells[column]) for column in range(len(_ROLES))) for cells in rows),
            None if starts is None else tuple((str(name), float(p)) for name, p in starts),
        )

    def show_draft(self) -> None:
        cells, place = self._table.cells, self._table.currentIndex()
        top, left = max(place.row(), 0), max(place.column(), 0)
        cells.show_rows(self.draft.rows)
        self._table.setCurrentIndex(cells.index(min(top, len(cells.rows)), left))

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self._equations.show_scene(scene)

    def judge(self, draft: Listing, title: str) -> Verdict:
        moves, mistakes = _read(draft.rows)
        if mistakes:
            (number, _), cause = min(mistakes.items())
            return Verdict(problem=f"row {number + 1}: {cause}", mistakes=list(mistakes.items()))
        states = list(dict.fromkeys(str(each.state) for _, each in moves))
        starts = _starts_among(draft.starts, set(states))
        starts = _equally(states) if starts is None else starts
        return Verdict(of_moves(title, [*(Move("", start_in(*each)) for each in starts), *moves]))

    def mark(self, verdict: Verdict) -> None:
        self._table.cells.mistakes = dict(verdict.mistakes)
        self._table.viewport().update()
        listed = dict.fromkeys(cells[0].strip() for cells in self.draft.rows)
        states = verdict.environment.states if verdict.environment else listed
        starts = _starts_among(self.draft.starts, {*states, *listed})
        options: dict[Starts, str] = {(): "the first state listed", None: "any state, equally"}
        if starts:
            options[starts] = f"one of {len(starts):,} states" if starts[1:] else starts[0][0]
        options |= {((name, 1.0),): name for name in states if name}
        self._start.show_options(options, starts)

    def _take_rows(self, place: Place | None) -> None:
        self.change(self.draft._replace(rows=self._table.cells.rows), place)


class _OutcomeTable(Table):
    def cells_in(self, text: str) -> Sequence[Sequence[str]]:
        """A table with its header is pasted by the columns' names."""
        try:
            if sheet := sheet_in(text):
                placed, rows = sheet.place(PROCESS), list[Sequence[str]]()
                for block in sheet.blocks(placed):
                    blank = [""] * len(block.lines)
                    rows += zip(*(block.cells.get(role, blank) for role in _ROLES), strict=True)
                return rows
        except InputError:
            pass  # then it is pasted as it stands, and its mistakes are marked
        return super().cells_in(text)


def _read(rows: Rows) -> tuple[list[Move], dict[Place, str]]:
    names, moves, mistakes = Names(), dict[int, Move](), dict[Place, str]()
    for number, cells in enumerate(rows):
        try:
            if "".join(cells).strip():
                action = cells[-1].strip() and name_in(cells[-1])
                moves[number] = Move(action, read_row(cells, names))
        except CellError as error:
            mistakes[number, error.column] = str(error)
        except InputError as error:
            mistakes[number, _ROLES.index("action")] = str(error)
    numbers, read = list(moves), list(moves.values())
    groups = {number: (outcome.state, action) for number, (action, outcome) in moves.items()}
    # A state with a row that cannot be read has no sum to complain of yet.
    unsure = {names.spelled[names[rows[number][0]]] for number, _ in mistakes}
    sums = {}
    for index, fault in faults_among(read):
        if fault.column != _PROBABILITY:
            mistakes[numbers[index], fault.column] = str(fault)
        elif read[index].outcome.state not in unsure:
            sums[groups[numbers[index]]] = str(fault)
    mistakes |= {(n, _PROBABILITY): sums[group] for n, group in groups.items() if group in sums}
    return read, mistakes


def _starts_among(starts: Starts, states: Collection[str]) -> Starts:
    """A start state that has been renamed or removed gives way to the first state listed."""
    return () if starts and any(name not in states for name, _ in starts) else starts


def _equally(states: Sequence[str]) -> tuple[tuple[str, float], ...]:
    return tuple((state, 1 / len(states)) for state in states)


def _without_usual_label(action: str, outcome: Outcome) -> Outcome:
    """It would go stale when the next state is edited."""
    usual = outcome.label and outcome.label == usual_label(action, outcome)
    return outcome._replace(label="") if usual else outcome
