"""The column at the side of Explore and of Study."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.disclosure import Disclosure

_LAYOUT_MILLISECONDS, _NESTED_LAYOUTS = 50, 6
_GEOMETRY_EVENTS = (QEvent.Type.LayoutRequest, QEvent.Type.Resize)


class SideColumn(QScrollArea):
    """Cards that scroll when they must, above a `footer` that always stays whole and in view."""

    def __init__(self, width: float, footer: QWidget) -> None:
        super().__init__()
        self._width, self._footer = width, footer
        footer.setParent(self)
        self.content = QWidget()
        self.setWidget(self.content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().installEventFilter(self)
        self.content.installEventFilter(self)
        follow_theme(self, lambda: self.set_width(self._width))

    def set_width(self, width: float) -> None:
        self._width = width
        self.setFixedWidth(theme.px(width))

    def show_footer(self, shown: bool) -> None:
        if shown == self._footer.isHidden():
            self._footer.setVisible(shown)
            self._place_footer()

    def _place_footer(self) -> None:
        """Put it below the last card, or at the bottom if the cards do not all fit."""
        gap, height = theme.px(theme.GAP), self._footer.sizeHint().height()
        kept = 0 if self._footer.isHidden() else gap + height
        if self.viewportMargins().bottom() != kept:
            self.setViewportMargins(0, 0, 0, kept)
        room = self.viewport().size()
        top = min(self.content.heightForWidth(room.width()), room.height()) + gap
        self._footer.setGeometry(0, top, room.width(), height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _GEOMETRY_EVENTS:
            self._place_footer()
        return super().eventFilter(watched, event)

    def bring_into_view(self, card: QWidget) -> None:
        """Scroll to a card once it has been laid out."""

        def scroll() -> None:
            for _ in range(_NESTED_LAYOUTS):  # each passes its request on to the next
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.ensureWidgetVisible(card, 0, 0)

        QTimer.singleShot(_LAYOUT_MILLISECONDS, card, scroll)

    def follow_more(self, card: QWidget) -> None:
        """Scroll to what the card's "More" discloses."""
        if more := card.findChild(Disclosure):
            more.button.clicked.connect(lambda: self.bring_into_view(card))
