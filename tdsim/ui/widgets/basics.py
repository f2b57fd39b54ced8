"""Qt's plain controls, made to behave in a window full of single-key shortcuts."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QWidget,
)

from tdsim.model.notation.direction import in_order_written
from tdsim.ui.theme import theme
from tdsim.ui.theme.icons import blank_icon, draw_icon
from tdsim.ui.theme.painting import RIGHT, draw_marker, draw_text, elided, painter_for, width_of
from tdsim.ui.theme.style import follow_theme, with_role
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.keys import is_one_of

_PRESS_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)


def claims_key(event: QEvent, keys: tuple[str | Qt.Key, ...]) -> bool:
    """Keep `keys` for the control in focus, although the window has shortcuts on them."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    event.setAccepted(is_one_of(event, keys))
    return event.isAccepted()


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(in_order_written(text))


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text: a user's words are never taken for markup."""
    made = with_role(
        _Label(in_order_written(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), role
    )
    if wrap:
        made.setMinimumWidth(1)  # one long word must not widen its column
    return made


def show_text(line: QLabel, text: str) -> None:
    """Without a text it takes no room."""
    line.setText(text)
    line.setVisible(bool(text))


class Button(QPushButton):
    """Takes the focus only from the keyboard, so that after a click Space still plays."""

    def __init__(
        self,
        text: str,
        pressed: Callable[[], object],
        role: str = "",
        *,
        name: str = "",
        tip: str = "",
    ) -> None:
        super().__init__(text)
        self._icon_name = ""
        with_role(self, role)
        self.setAccessibleName(name or text)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        self.clicked.connect(lambda: pressed())
        follow_theme(self, self._restyle)

    def with_icon(self, name: str) -> "Button":
        if name != self._icon_name:
            self._icon_name = name
            self._restyle()
        return self

    def checkable(self) -> "Button":
        self.setCheckable(True)
        return self

    def event(self, event: QEvent) -> bool:
        return claims_key(event, _PRESS_KEYS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._icon_name:
            super().paintEvent(event)
            return
        option, style, colours = QStyleOptionButton(), self.style(), theme.palette()
        self.initStyleOption(option)
        option.icon = QIcon()
        size, room = self.iconSize().height(), self.iconSize().width() + px(3)
        width = room + self.fontMetrics().horizontalAdvance(self.text()) if self.text() else size
        box = QRectF((self.width() - width) // 2, (self.height() - size) // 2, size, size)
        by_role = {"primary": colours.card, "quiet": colours.muted}
        colour = by_role.get(role := self.property("role"), colours.ink)
        with QPainter(self) as painter:
            style.drawControl(QStyle.ControlElement.CE_PushButtonBevel, option, painter, self)
            option.rect = self.rect().adjusted(room, 0, 0, 0)
            style.drawControl(QStyle.ControlElement.CE_PushButtonLabel, option, painter, self)
            lit = self.isEnabled() or role == "primary"
            draw_icon(painter, box, self._icon_name, colour if lit else colours.axis)

    def _restyle(self) -> None:
        if self._icon_name:
            size = px(10 if self.property("role") == "quiet" else 14)
            self.setIcon(blank_icon())
            self.setIconSize(QSize(size * 5 // 4, size))
            self.update()


def close_button(pressed: Callable[[], object], name: str, tip: str = "") -> Button:
    return Button("", pressed, "quiet", name=name, tip=tip).with_icon("close")


class CheckBox(QCheckBox):
    """A style sheet can fill the box, but could tick it only with an image file."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text)
        with_role(self, "note").setAccessibleName(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isChecked():
            option, inset = QStyleOptionButton(), px(3)
            self.initStyleOption(option)
            box = self.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, self)
            with QPainter(self) as painter:
                inside = QRectF(box).adjusted(inset, inset, -inset, -inset)
                draw_icon(painter, inside, "tick", theme.palette().card)


class Menu(QComboBox):
    """A choice among keyed options."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self._options = dict(options or {})
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.addItems(list(self._options.values()))
        self.currentIndexChanged.connect(lambda: self.chosen.emit(self.choice))

    def show_options(self, options: Mapping[Any, str], choice: object) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            with QSignalBlocker(self):
                self.clear()
                self.addItems(list(options.values()))
        self.show_choice(choice)

    def show_choice(self, key: object) -> None:
        keys = list(self._options)
        with QSignalBlocker(self):
            self.setCurrentIndex(keys.index(key) if key in keys else -1)

    @property
    def choice(self) -> Any:
        return list(self._options)[self.currentIndex()]

    def fitted(self) -> "Menu":
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        return self

    def event(self, event: QEvent) -> bool:
        return claims_key(event, ("Up", "Down")) or super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change what passes under the pointer

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = QRectF(self.width() - px(20), (self.height() - px(11)) / 2, px(11), px(11))
        with QPainter(self) as painter:
            draw_icon(painter, box, "down", theme.palette().muted)


class Caption(QWidget):
    """A line that may change on every frame. Unlike a label, it never moves its neighbours."""

    def __init__(self, align: Qt.AlignmentFlag = RIGHT, size: float = theme.SMALL) -> None:
        super().__init__()
        self._align, self._size = align, size
        self._wordings: tuple[str, ...] = ("",)
        self._learner: int | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return self._wordings[0]

    def set_text(self, *wordings: str, learner: int | None = None) -> None:
        """The first of the wordings that fits is shown."""
        if (wordings, learner) != (self._wordings, self._learner):
            self._wordings, self._learner = wordings, learner
            self.setAccessibleName(wordings[0])
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        font = theme.font(self._size)
        room = self.width() - (px(18) if self._learner else 0)
        fitting = (text for text in self._wordings if width_of(text, font) <= room)
        text = next(fitting, None) or elided(self._wordings[-1], font, room)
        colour = theme.learner_colour(self._learner) if self._learner else theme.palette().muted
        with painter_for(self) as painter:
            draw_text(painter, QRectF(self.rect()), text, font, colour, self._align)
            if self._learner:
                at = QPointF(self.width() - width_of(text, font) - px(11), self.height() / 2)
                draw_marker(painter, at, self._learner, 10)
