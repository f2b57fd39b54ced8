"""pyqtgraph's plot widget in the theme: its layout, and what the pointer does in it."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QMargins, QPoint, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene

from tdsim.ui.plotting.axes import Axis, ThemedAxisItem, tick_font
from tdsim.ui.plotting.canvas import Painter, paint_view
from tdsim.ui.plotting.items import Scale
from tdsim.ui.plotting.zoom import ZoomBox
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import elided, width_of
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button


class ThemedPlotWidget(pg.GraphicsView):  # type: ignore[misc]
    """Its scene's coordinates are its own pixels. The view paints on top, as on a `Canvas`."""

    resized = Signal()

    def __init__(self, view: Painter) -> None:
        self._ready = False  # pyqtgraph sends a resize event while it is being made
        super().__init__(background=None)
        self.hovered: QPointF | None = None
        self.axes = Axis("", 0, 1), Axis("", 0, 1)
        self.across = self.up = Scale(self.axes[0], (0, 1), (0, 1))
        self.area = QRectF()  # the part inside the axes
        self.grid, self.upright_grid = True, False
        self._view = view
        self._laid_out_for: object = None
        self.box = ZoomBox()
        self._left, self._bottom = ThemedAxisItem("left"), ThemedAxisItem("bottom")
        sides = {"left": self._left, "bottom": self._bottom}
        self.plot_item = pg.PlotItem(viewBox=self.box, axisItems=sides, enableMenu=False)
        self.plot_item.hideButtons()
        self.destroyed.connect(self.plot_item.getMenu().deleteLater)  # it has no parent
        self.setCentralItem(self.plot_item)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        # `refresh` asks for one repaint. The scene would ask for a second.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.reset_button = Button("Reset zoom", self.reset_zoom, tip="Or double-click the plot")
        self.reset_button.setParent(self)
        self.reset_button.hide()
        self._pressed: QPointF | None = None
        self._click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._click.timeout.connect(self._pass_click_on)
        self.box.sigRangeChangedManually.connect(self.refresh)
        self._ready = True

    def x_of(self, values: Any) -> Any:
        return self.across.pixel(values)

    def y_of(self, values: Any) -> Any:
        return self.up.pixel(values)

    def to_pixels(self, x: float, y: float) -> QPointF:
        return QPointF(self.x_of(x), self.y_of(y))

    def from_pixels(self, at: QPointF) -> tuple[float, float]:
        return self.across.value_at(at.x()), self.up.value_at(at.y())

    def reset_zoom(self) -> None:
        self.box.reset()

    def follow_zoom(self, leader: "ThemedPlotWidget") -> None:
        """Show the same stretch of the horizontal axis whenever that plot is zoomed."""
        self.box.follow(leader.box)
        leader.box.sigRangeChangedManually.connect(self.refresh)

    def margins(self) -> QMargins:
        """The least room around `area`. That at the bottom lies beneath the axis."""
        return QMargins()

    def refresh(self) -> None:
        """The axes, the zoom, the size or the theme may have changed."""
        shown, margins = [tuple(each) for each in self.box.viewRange()], self.margins()
        look = theme.current(), self.devicePixelRatioF(), self.grid
        if self._laid_out_for != (state := (self.axes, shown, margins, self.size(), look)):
            self._laid_out_for = state
            self._lay_out(shown[0], shown[1], margins)
        self.reset_button.setVisible(self.box.zoomed)
        if self.box.zoomed:
            self.reset_button.adjustSize()
            # Inside the axes, to cover no tick, and at the far side from the curves' ends.
            offset = QPoint(px(4), -px(4) - self.reset_button.height())
            self.reset_button.move(self.area.bottomLeft().toPoint() + offset)
        self.viewport().update()

    def _lay_out(self, xs: Any, ys: Any, margins: QMargins) -> None:
        (across, up), font, ratio = self.axes, tick_font(), self.devicePixelRatioF()
        top, bottom = max(margins.top(), px(9)), px(44 if across.label else 24)
        rows = up.ticks(ys, self.height() - top - bottom - margins.bottom(), upright=True)
        widest = max([px(30), *(width_of(text, font) for _, text in rows)])
        left = max(margins.left(), round(widest) + px(32 if up.label else 10))
        overhang = min(width_of(across.names[-1], font) / 2, px(40)) if across.names else px(20)
        right = max(margins.right(), round(overhang))
        columns = across.ticks(xs, self.width() - left - right)
        bottom += px(18) * max((text.count("\n") for _, text in columns), default=0)
        self._left.restyle(elided(up.label, font, self.height()), ratio, grid=self.grid)
        label = elided(across.label, font, self.width() - left - right)
        self._bottom.restyle(label, ratio, grid=self.upright_grid)
        self._left.show_ticks(rows, left)
        self._bottom.show_ticks(columns, bottom)
        self.plot_item.layout.setContentsMargins(0, top, right, margins.bottom())
        self.plot_item.setGeometry(QRectF(self.rect()))
        self.plot_item.layout.activate()
        self.area = area = self.box.geometry()
        area.setSize(area.size().expandedTo(QSizeF(1, 1)))
        self.across = Scale(across, xs, (area.left(), area.right()))
        self.up = Scale(up, ys, (area.bottom(), area.top()))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self.resized.emit()
            self.refresh()

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.fillRect(exposed, theme.brush(theme.palette().card))

    def paint_labels(self, painter: QPainter, box: QRectF) -> None:
        """What lies over the items, and beneath the view's painting."""

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.paint_labels(painter, QRectF(self.rect()))
        paint_view(painter, QRectF(self.rect()), self._view, self.hovered)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.hovered = None if event.buttons() else event.position()
        if event.buttons() and self._pressed is not None:
            moved = (event.position() - self._pressed).manhattanLength()
            self._pressed = self._pressed if moved < QApplication.startDragDistance() else None
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered = None
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:  # the right one opens the panel's menu
            super().mousePressEvent(event)
            self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            if self.box.zoomed:  # it may be half of the double click that resets the zoom
                self._click.start()
            else:
                self._pass_click_on()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        self._pressed = None
        self.reset_zoom()

    def _pass_click_on(self) -> None:
        at, self._pressed = self._pressed, None
        if at is not None and self._view.has_picture:
            self._view.press(at)
