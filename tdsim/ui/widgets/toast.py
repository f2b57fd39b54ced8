"""A short message that floats over the window for a while, and blocks nothing."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.style import with_role
from tdsim.ui.theme.theme import font, px

_MILLISECONDS_A_LETTER, _SHORTEST = 60, 3_000


class Toast(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.hide()
        with_role(self, "toast").setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def say(self, text: str, *, lasting: bool = False) -> None:
        window = self.window()
        self.setText(text)
        self.show()  # first, so that it is measured in its style
        width = min(round(width_of(text, font())) + px(50), window.width() * 2 // 3)
        height = self.heightForWidth(width)
        self.setGeometry(
            (window.width() - width) // 2, window.height() - px(84) - height, width, height
        )
        self.raise_()
        self._timer.stop()
        if not lasting:
            self._timer.start(max(_SHORTEST, _MILLISECONDS_A_LETTER * len(text)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()
