"""A grid to paint on, with the mouse or the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from tdsim.model.processes.grid import MOVES, Cell, Grid, cell_name
from tdsim.ui.editors.brushes import Brush, describe, within_bounds
from tdsim.ui.editors.table import claims_plain_keys
from tdsim.ui.panels.grid.board import Board, wind_room
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import painter_for
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.keys import DELETE, is_one_of

_Key = Qt.Key
_ARROWS = {_Key.Key_Up: "up", _Key.Key_Right: "right", _Key.Key_Down: "down", _Key.Key_Left: "left"}
_LETTERS = {
    _Key.Key_W: "wall",
    _Key.Key_T: "terminal",
    _Key.Key_R: "reward",
    _Key.Key_S: "start",
    _Key.Key_C: "cliff",
    _Key.Key_U: "wind",
}


class Canvas(QWidget):
    """A stroke removes what the brush paints if it begins on a cell that already has that."""

    painted = Signal(object, object)  # the new grid, and the stroke that it is part of

    def __init__(self, grid: Grid, brush: Callable[[], Brush]) -> None:
        super().__init__()
        self._grid, self._brush = grid, brush
        self._cursor: Cell = (0, 0)
        self._stroke: Callable[[Grid, Cell], Grid] | None = None
        self._strokes = 0
        self._pointer = QPointF()
        self.setAccessibleName("Grid")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        follow_theme(self, lambda: self.setMinimumHeight(theme.px(150)))

    @property
    def board(self) -> Board:
        grid = within_bounds(self._grid)
        return Board(grid, QRectF(self.rect()).adjusted(3, 3, -3, -3 - wind_room(grid)))

    def show_grid(self, grid: Grid) -> None:
        self._grid = grid
        self._move_to(self._cursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        board = self.board
        with painter_for(self) as painter:
            board.paint(painter)
            if self.hasFocus():
                painter.setPen(theme.pen(theme.palette().ink, theme.MEDIUM, dashed=True))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(board.rect_of(self._cursor))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stroke, self._pointer = None, event.position()
        if cell := self.board.cell_at(event.position()):
            erasing = event.button() == Qt.MouseButton.RightButton
            self._begin(Brush("erase") if erasing else self._brush(), cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        board, start, way = self.board, self._pointer, event.position() - self._pointer
        self._pointer = event.position()
        count = int(2 * way.manhattanLength() / board.side) + 1  # so a fast drag skips no cell
        passed = (board.cell_at(start + way * (i + 1) / count) for i in range(count))
        self._apply([cell for cell in dict.fromkeys(passed) if cell and cell != self._cursor])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, brush = _Key(event.key()), self._brush()
        if move := _ARROWS.get(key):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._begin(Brush(move), self._cursor)
            self._move_to((self._cursor[0] + MOVES[move][0], self._cursor[1] + MOVES[move][1]))
        elif tool := "erase" if is_one_of(event, ("E", "Shift+E", *DELETE)) else _LETTERS.get(key):
            self._begin(brush._replace(tool=tool), self._cursor)
        elif key in (_Key.Key_Space, _Key.Key_Return, _Key.Key_Enter):
            self._begin(brush, self._cursor)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            cell = self.board.cell_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), self._about(cell) if cell else "", self)
            return True
        return claims_plain_keys(event) or super().event(event)

    def _begin(self, brush: Brush, cell: Cell) -> None:
        self._strokes += 1
        self._stroke = brush.lift if brush.has_painted(self._grid, cell) else brush.paint
        self._apply([cell])

    def _apply(self, cells: list[Cell]) -> None:
        if self._stroke and cells:
            for cell in cells:
                self._grid = self._stroke(self._grid, cell)
            self._move_to(cells[-1])
            self.painted.emit(self._grid, self._strokes)

    def _move_to(self, cell: Cell) -> None:
        grid = self._grid
        self._cursor = min(max(cell[0], 0), grid.rows - 1), min(max(cell[1], 0), grid.columns - 1)
        self.setAccessibleDescription(self._about(self._cursor))
        self.update()

    def _about(self, cell: Cell) -> str:
        return f"{cell_name(cell)}: {describe(self._grid, cell)}"
