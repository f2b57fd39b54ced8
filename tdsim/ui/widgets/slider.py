"""A slider that is easy to see and to hit, and goes straight to where it is pressed."""

from PySide6.QtCore import QEvent, QObject, QPointF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QAccessibleValueChangeEvent,
    QKeyEvent,
    QMouseEvent,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAccessibleWidget, QSlider

from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import painter_for
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import claims_key
from tdsim.ui.widgets.keys import TO_FIRST, TO_LAST, is_one_of

_OWN_KEYS = ("Left", "Right", "Up", "Down", *TO_FIRST, *TO_LAST)
_HANDLE, _TRACK = 8.5, 5.5


class Slider(QSlider):
    def __init__(self, name: str, learner: int | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._learner = learner
        self.spoken = ""
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: int, maximum: int) -> None:
        """Move the handle as the scene says, without that counting as the user's doing."""
        with QSignalBlocker(self):
            self.setMaximum(maximum)
            self.setValue(value)

    def set_spoken(self, text: str) -> None:
        """What the handle's place means, for screen readers."""
        changed, self.spoken = text != self.spoken, text
        if changed and self.hasFocus() and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self, text))
            QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.NameChanged))

    def place_of(self, value: int) -> QPointF:
        share = value / max(1, self.maximum())
        return QPointF(self._inset + share * (self.width() - 2 * self._inset), self.height() / 2)

    @property
    def _inset(self) -> int:
        return px(_HANDLE + 4)

    def sizeHint(self) -> QSize:
        return QSize(px(90), 2 * self._inset + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(50), 2 * self._inset + 2)

    def event(self, event: QEvent) -> bool:
        return claims_key(event, _OWN_KEYS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_one_of(event, TO_FIRST):
            self.setValue(0)
        elif is_one_of(event, TO_LAST):
            self.setValue(self.maximum())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self._inset) / max(1, self.width() - 2 * self._inset)
            self.setSliderPosition(round(min(1, max(0, share)) * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.palette()
        colour = theme.learner_colour(self._learner) if self._learner else colours.ink
        start, handle, end = map(self.place_of, (0, self.value(), max(1, self.maximum())))
        with painter_for(self) as painter:
            if self.hasFocus():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.brush(theme.faint(colour)))
                painter.drawEllipse(handle, self._inset + 1, self._inset + 1)
            for ink, stop in ((colours.border, end), (colour, handle)):
                painter.setPen(theme.pen(ink, _TRACK))
                painter.drawLine(start, stop)
            painter.setPen(theme.pen(colour, theme.MEDIUM))
            painter.setBrush(theme.brush(colours.card))
            painter.drawEllipse(handle, px(_HANDLE), px(_HANDLE))


class _SpokenSlider(QAccessibleWidget):
    """Qt's own interface would report the number of the notch.

    Only Windows reads a value that is text, so for macOS and Linux the name ends with it too.
    """

    def text(self, kind: QAccessible.Text) -> str:
        slider = self.object()
        if isinstance(slider, Slider) and kind == QAccessible.Text.Value:
            return slider.spoken
        if isinstance(slider, Slider) and kind == QAccessible.Text.Name:
            return f"{slider.accessibleName()}: {slider.spoken}"
        return super().text(kind)


def _interface_for(class_name: str, subject: QObject) -> QAccessibleWidget | None:
    return _SpokenSlider(subject, QAccessible.Role.Slider) if isinstance(subject, Slider) else None


QAccessible.installFactory(_interface_for)
