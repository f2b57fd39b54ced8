"""The Bellman equation of each state, beside the value that solves it."""

from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.truth import true_values
from tdsim.model.notation.equations import bellman_equation
from tdsim.model.notation.formula import figure, plain
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.listed import can_be_listed
from tdsim.ui.editors.table import Index, claims_plain_keys
from tdsim.ui.state.jobs import Worker
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, draw_text
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.theme.typesetting import draw_formula, formula_width
from tdsim.ui.widgets.basics import label, show_text
from tdsim.ui.widgets.layout import STRETCH, column, row
from tdsim.ui.widgets.tooltips import tooltip

_TOP = QModelIndex()
_MOST_TERMS, _MOST_TERMS_ON_HOVER = 5, 40
_VALUE_WIDTH = 68
_WAIT_SECONDS = 0.003  # so that a small solution does not flicker


class BellmanList(QWidget):
    """Only the lines in view are ever written out."""

    def __init__(self) -> None:
        super().__init__()
        self._worker = Worker(self._take_solution, self)
        self._shown: tuple[Environment, float, bool] | None = None
        self._equations = _Equations(self)
        self._list = _List(self._equations)
        self._why_none = label(role="note", wrap=True)
        self._why_none.hide()
        heading = row(None, label("Bellman equations", "title"), STRETCH, label("Solution", "note"))
        column(self, heading, self._why_none, (self._list, 1), gap=4)

    def show_scene(self, scene: Scene) -> None:
        environment, gamma = scene.environment, scene.gamma
        shown = environment, gamma, scene.truth_hidden
        if shown == self._shown or not can_be_listed(environment):
            return
        self._shown = shown
        place = self._list.verticalScrollBar().value()
        self._equations.show(environment, gamma, "?" if scene.truth_hidden else "…")
        self._list.verticalScrollBar().setValue(place)
        self._list.viewport().update()  # `dataChanged` would lay every line out again
        self._worker.abandon()
        if not scene.truth_hidden:
            self._worker.submit(lambda: true_values(environment, gamma)[0])
            self._worker.wait(_WAIT_SECONDS)

    def _take_solution(self, outcome: Future[Floats]) -> None:
        try:
            self._equations.values, why = outcome.result(), ""
        except NoAnswerError as error:
            self._equations.no_value, why = "–", f"No solution: {error}."
        show_text(self._why_none, why)
        self._list.viewport().update()


class _Equations(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._environment: Environment | None = None
        self._gamma = 1.0
        self.values: Floats | None = None
        self.no_value = ""

    def show(self, environment: Environment, gamma: float, no_value: str) -> None:
        resized = environment.end != self.rowCount()
        if resized:
            self.beginResetModel()
        self._environment, self._gamma = environment, gamma
        self.values, self.no_value = None, no_value
        if resized:
            self.endResetModel()

    def formula(self, state: int, terms: int) -> str:
        assert self._environment and self._environment.process
        return bellman_equation(self._environment.process, state, self._gamma, terms)

    def value(self, state: int) -> str:
        if self.values is None or not self._environment:
            return self.no_value
        return figure(self.values[state], self._environment.decimals())

    def rowCount(self, parent: Index = _TOP) -> int:
        return self._environment.end if self._environment else 0

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = (
            f"{plain(self.formula(index.row(), _MOST_TERMS_ON_HOVER))} = {self.value(index.row())}"
        )
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Line(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, px(28))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        equations, state, box = index.model(), index.row(), QRectF(option.rect)
        assert isinstance(equations, _Equations)
        room = box.adjusted(0, 0, -px(_VALUE_WIDTH), 0)
        # Smaller type before fewer terms; the whole equation shows on hovering.
        ways = [(_MOST_TERMS, px(theme.TITLE + 1))]
        ways += [(terms, px(theme.BODY)) for terms in range(_MOST_TERMS, -1, -1)]
        for terms, size in ways:
            if formula_width(formula := equations.formula(state, terms), size) <= room.width():
                break
        ink = theme.palette().ink
        painter.save()
        draw_text(painter, box, equations.value(state), theme.font(bold=True), ink, RIGHT)
        painter.setClipRect(room)
        draw_formula(
            painter, QPointF(box.left(), box.center().y() + size * 0.3), formula, size, ink
        )
        painter.restore()


class _List(QListView):
    def __init__(self, equations: _Equations) -> None:
        super().__init__()
        self.setModel(equations)
        self.setItemDelegate(_Line(self))
        self.setUniformItemSizes(True)
        self.setAccessibleName("Bellman equations")
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        follow_theme(self, self._restyle)

    def event(self, event: QEvent) -> bool:
        return claims_plain_keys(event) or super().event(event)

    def _restyle(self) -> None:
        colours = theme.palette()
        self.setStyleSheet(
            f"QListView {{ background: transparent; border: 1px solid {colours.card}; }}"
            f"QListView:focus {{ border-color: {colours.accent}; }}"
        )
        self.reset()  # it remembers the height of a line
