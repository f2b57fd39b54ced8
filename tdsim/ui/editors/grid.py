"""A gridworld, painted cell by cell."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QLayout

from tdsim.model.parameters import INITIAL, Number, spaced
from tdsim.model.processes.drawings import Cells
from tdsim.model.processes.environment import Environment, counted, of_grid
from tdsim.model.processes.grid import ALL_MOVES, MOVES, Cell, Grid, cell_name
from tdsim.ui.editors.brushes import Brush, within_bounds
from tdsim.ui.editors.canvas import Canvas
from tdsim.ui.editors.editor import Editor, Verdict
from tdsim.ui.state.mine import Mine
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.basics import Button, CheckBox, Menu, label
from tdsim.ui.widgets.layout import STRETCH, row
from tdsim.ui.widgets.parameter import NumberBox, NumberControl

_FIRST_DRAFT = Grid(
    4,
    5,
    walls=frozenset({(1, 1), (1, 2)}),
    terminals=frozenset({(0, 4)}),
    rewards={(0, 4): 10.0},
    start=(3, 0),
)
_HINT = (
    "Click or drag to paint, and again to take off. With the keyboard: arrows move, "
    "W, T, C, R, S, U (wind) and E paint, and Shift with an arrow sets the policy."
)
_TOOLS = {
    "wall": ("Wall", "Cannot be entered"),
    "terminal": ("Terminal", "Entering it ends the episode"),
    "cliff": ("Cliff", "A fall leads back to the start, and the episode goes on"),
    "wind": ("Wind", "Blows upwards through a whole column"),
    "start": ("Start", "Without one, episodes start anywhere"),
    "reward": ("Reward", "Paid for entering the cell, in place of the step's"),
    "erase": ("Erase", "So does the right mouse button"),
    **{
        move: (arrow, "The policy's move. Without an arrow, all are as likely")
        for move, arrow in zip(MOVES, "↑→↓←", strict=True)
    },
}
_LONGEST_SIDE = 200


def _reward(name: str, meaning: str) -> Number:
    return Number(name, "", meaning, 0, INITIAL.low, INITIAL.high, ())


def _cell(pair: Any) -> Cell:
    return int(pair[0]), int(pair[1])


_NUMBERS = {  # by the grid's field
    "rows": Number("rows", "", "rows", 1, 1, _LONGEST_SIDE, (), whole=True),
    "columns": Number("columns", "", "columns", 1, 1, _LONGEST_SIDE, (), whole=True),
    "step_reward": _reward("step reward", "reward for an ordinary move"),
    "bump_reward": _reward("bump reward", "reward for a move into a wall or the edge"),
    "cliff_reward": _reward("cliff reward", "reward for a fall from a cliff"),
}
_WIND = Number("wind", "", "cells that the wind blows upwards", 1, 1, _LONGEST_SIDE, (), whole=True)
_MOVES = {4: "4 moves", 8: "8 moves", 9: "8, or stay"}
_PAINTED = _reward("reward to paint", "reward that the Reward tool paints")
_SLIP = Number("slip", "Slip", "chance of veering to either side", 0, 0, 1, spaced(0, 1, 0.05))


class GridEditor(Editor[Grid]):
    kind, heading, column_width = "grid", "Gridworld", 450

    def __init__(self, store: Store, mine: Mine) -> None:
        super().__init__(store, mine, _FIRST_DRAFT)
        self._brush = Brush("wall", 1.0)
        self._canvas = Canvas(self.draft, lambda: self._brush)
        self._canvas.painted.connect(self.change)
        self._boxes = {
            field: NumberBox(number, number.name.capitalize(), 52)
            for field, number in _NUMBERS.items()
        }
        for field, box in self._boxes.items():
            box.entered.connect(partial(self._set, field))
        self._slip = NumberControl(_SLIP, "", None)
        self._slip.changed.connect(partial(self._set, "slip", gesture="slip"))
        self._slip.finished.connect(store.end_gesture)
        self._moves = Menu("Moves", _MOVES).fitted()
        self._moves.chosen.connect(partial(self._set, "moves"))
        self._gusty = CheckBox("Gusty", "Gusty")
        self._gusty.setToolTip("The wind is as often one weaker and one stronger")
        self._gusty.clicked.connect(lambda on: self._set("gusty", on))
        rows, columns, step, bump, fall = self._boxes.values()
        size = label("Size", "note"), rows, label("×", "note"), columns
        pay = label("A step pays", "note"), step, label("a bump", "note"), bump
        self._fall = label("a fall", "note"), fall
        above = label(_HINT, "note", wrap=True), *self._tool_rows(), (self._canvas, 1)
        shape = row(None, *size, self._moves, STRETCH, self._gusty, gap=5)
        below = shape, row(None, *pay, *self._fall, STRETCH, gap=5), self._slip
        self.lay_out(above, below, self._canvas)

    def draft_of(self, environment: Environment) -> Grid:
        assert isinstance(environment.drawing, Cells)
        return environment.drawing.grid

    def packed(self, draft: Grid) -> object:
        sets = {name: sorted(getattr(draft, name)) for name in ("walls", "terminals", "cliffs")}
        mapped = "rewards", "jumps", "arrows", "wind"
        maps = {name: [*getattr(draft, name).items()] for name in mapped}
        return vars(draft) | sets | maps

    def unpacked(self, packed: Any) -> Grid:
        return Grid(
            int(packed["rows"]),
            int(packed["columns"]),
            step_reward=float(packed["step_reward"]),
            bump_reward=float(packed["bump_reward"]),
            slip=float(packed["slip"]),
            walls=frozenset(map(_cell, packed["walls"])),
            terminals=frozenset(map(_cell, packed["terminals"])),
            rewards={_cell(at): float(reward) for at, reward in packed["rewards"]},
            jumps={_cell(at): (_cell(to), float(pay)) for at, (to, pay) in packed["jumps"]},
            arrows={_cell(at): move for at, move in packed["arrows"] if move in ALL_MOVES},
            start=packed["start"] and _cell(packed["start"]),
            cliffs=frozenset(map(_cell, packed.get("cliffs", ()))),
            cliff_reward=float(packed.get("cliff_reward", Grid.cliff_reward)),
            wind={int(column): int(strength) for column, strength in packed.get("wind", ())},
            gusty=bool(packed.get("gusty")),
            moves=int(packed.get("moves", Grid.moves)),
        )

    def show_draft(self) -> None:
        self._canvas.show_grid(self.draft)
        self._slip.show_value(self.draft.slip)
        self._moves.show_choice(self.draft.moves)
        self._gusty.setChecked(self.draft.gusty)
        for field, box in self._boxes.items():
            box.show_value(getattr(self.draft, field))

    def judge(self, draft: Grid, title: str) -> Verdict:
        grid = within_bounds(draft)
        made = of_grid(title, grid)
        start = f"in {cell_name(grid.start)}" if grid.start else "anywhere"
        description = f"{counted(made.end, 'state')}. Episodes start {start}."
        if made.may_never_end:
            description += " Some reach cells with no way to an end, and are cut off there."
        return Verdict(replace(made, description=description))

    def mark(self, verdict: Verdict) -> None:
        """Gusts apply only once there is wind, and a fall's reward once there is a cliff."""
        self._gusty.setEnabled(bool(self.draft.wind))
        for each in self._fall:
            each.setVisible(bool(self.draft.cliffs))

    def usual_descriptions(self, environment: Environment) -> list[str]:
        as_read = of_grid("", self.draft_of(environment)).description
        return [as_read, *super().usual_descriptions(environment)]

    def _tool_rows(self) -> tuple[QLayout, QLayout]:
        group, self._tools = QButtonGroup(self), dict[str, Button]()
        for tool, (text, tip) in _TOOLS.items():
            name = f"Arrow {tool}" if tool in MOVES else text
            button = Button(text, partial(self._pick, tool), name=name, tip=tip).checkable()
            group.addButton(button)
            self._tools[tool] = button
        follow_theme(self, self._restyle)
        self._painted = NumberBox(_PAINTED, "Reward to paint", 48)
        self._painted.entered.connect(lambda reward: self._pick("reward", reward=reward))
        self._wind = NumberBox(_WIND, "Wind to paint", 36)
        self._wind.entered.connect(lambda wind: self._pick("wind", wind=wind))
        self._pick(self._brush.tool)
        wall, terminal, cliff, wind, start, reward, erase, *arrows = self._tools.values()
        with_amounts = (reward, 2), self._painted, (wind, 2), self._wind
        return (
            row(None, wall, terminal, cliff, start, erase, gap=5),
            row(None, *with_amounts, *((arrow, 1) for arrow in arrows), gap=5),
        )

    def _restyle(self) -> None:
        colours = theme.palette()
        chosen = f"QPushButton:checked {{ background: {colours.ink}; color: {colours.card}; }}"
        narrow = f"QPushButton {{ padding-left: {theme.px(5)}px; padding-right: {theme.px(5)}px; }}"
        for button in self._tools.values():
            button.setStyleSheet(narrow + chosen)

    def _pick(self, tool: str, **amounts: Any) -> None:
        self._brush = self._brush._replace(tool=tool, **amounts)
        self._wind.show_value(self._brush.wind)
        self._tools[tool].setChecked(True)
        self._painted.show_value(self._brush.reward)

    def _set(self, field: str, value: Any, gesture: str | None = None) -> None:
        self.change(replace(self.draft, **{field: value}), gesture)
        self.show_draft()
