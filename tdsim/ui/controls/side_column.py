"""The column at the side of Explore and of Study."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from tdsim.ui.drawing import theme
from tdsim.ui.drawing.style import follow_theme

_LAYOUT_MILLISECONDS = 50


class SideColumn(QScrollArea):
    """A column of fixed width that scrolls when it must."""

    def __init__(self, width: float = theme.SIDEBAR) -> None:
        super().__init__()
        self.content = QWidget()
        self.setWidget(self.content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._width = width
        follow_theme(self, lambda: self.set_width(self._width))

    def set_width(self, width: float) -> None:
        self._width = width
        self.setFixedWidth(theme.px(width))

    def bring_into_view(self, card: QWidget) -> None:
        """Once it is laid out."""
        QTimer.singleShot(_LAYOUT_MILLISECONDS, card, lambda: self.ensureWidgetVisible(card))
