"""Decides how the window looks: light, dark, or full screen for a projector."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from tdsim.ui.theme import theme
from tdsim.ui.widgets.preferences import preferences

_ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4)


class Look(QObject):
    changed = Signal()  # presenting began or ended

    def __init__(self, window: QWidget, dark: bool | None) -> None:
        super().__init__(window)
        self._window = window
        desktop_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.dark = (
            bool(preferences().value("dark", desktop_is_dark, bool)) if dark is None else dark
        )
        self.presenting = False
        self.zoom = 1.0
        self._slides = False
        self._windowed = window.saveGeometry()

    def apply(self) -> None:
        size = self._window.width(), self._window.height()
        if self._slides:
            zoom = self.zoom if self.presenting else 1.0
            theme.use(theme.for_slides(*size, zoom, dark=self.dark and not self.presenting))
        elif self.presenting:
            theme.use(theme.for_presenting(*size, self.zoom))
        else:
            theme.use(theme.Theme(theme.DARK if self.dark else theme.LIGHT, theme.scale_for(*size)))

    def style_for_slides(self, on: bool) -> None:
        self._slides = on
        self.apply()

    def toggle_dark(self) -> None:
        self.dark = not self.dark
        preferences().setValue("dark", self.dark)
        self.apply()

    def change_zoom(self, notches: int) -> None:
        self.zoom = _ZOOMS[max(0, min(_ZOOMS.index(self.zoom) + notches, len(_ZOOMS) - 1))]
        self.apply()

    def style_for_presenting(self, on: bool) -> None:
        """Switch to or from the projector's theme, without resizing the window."""
        self.presenting = on
        self.changed.emit()
        self.apply()

    def present(self, screen: QScreen | None = None) -> None:
        """Go full screen on `screen`, or else on the one chosen last, if it is still there."""
        if screen:
            preferences().setValue("display", screen.name())
        chosen = preferences().value("display")
        named = (each for each in QGuiApplication.screens() if each.name() == chosen)
        screen = screen or next(named, self._window.screen())
        if not self.presenting:
            self._windowed = self._window.saveGeometry()
        self._window.setWindowState(Qt.WindowState.WindowNoState)
        self._window.setScreen(screen)
        self._window.setGeometry(screen.geometry())
        self.style_for_presenting(True)
        self._window.showFullScreen()

    def stop_presenting(self) -> None:
        self._window.showNormal()
        self._window.restoreGeometry(self._windowed)
        self.style_for_presenting(False)

    def toggle_presenting(self) -> None:
        if self.presenting:
            self.stop_presenting()
        else:
            self.present()
