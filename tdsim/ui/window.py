"""The main window."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenuBar, QSizePolicy, QWidget

from tdsim.model.scene import Scene
from tdsim.ui import commands, theme
from tdsim.ui.controls.basics import Button
from tdsim.ui.controls.layout import STRETCH, column, row
from tdsim.ui.controls.sidebar import Sidebar
from tdsim.ui.focus import move_focus
from tdsim.ui.help_sheet import HelpSheet
from tdsim.ui.menus import menus_of
from tdsim.ui.preferences import preferences
from tdsim.ui.style import dress, follow_theme, with_role
from tdsim.ui.toast import Toast
from tdsim.ui.workbench import Workbench

SMALLEST_SIZE = (1000, 660)  # what a 1024×768 desktop leaves for a window


class Window(QWidget):
    closing = Signal()

    def __init__(self, scene: Scene, size: tuple[int, int], *, dark: bool | None = None) -> None:
        super().__init__()
        self.dark = _prefers_dark() if dark is None else dark
        self.setWindowTitle("tdsim")
        self.setMinimumSize(*SMALLEST_SIZE)
        self.resize(*size)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click elsewhere frees the arrow keys
        self._use_theme()
        follow_theme(self, lambda: dress(self))

        self.explore = Workbench(scene, Sidebar)
        self.toast = Toast(self)
        self.explore.said.connect(self.toast.say)
        self.menus = menus_of(self)
        bar = QMenuBar()
        bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        commands.install(self.menus, bar, self)
        tab = Button("Explore", lambda: tab.setChecked(True), "tab").checkable()
        tab.setChecked(True)
        header = with_role(QFrame(), "header")
        row(header, tab, STRETCH, bar, margin=(theme.PADDING, 0))
        column(self, header, (self.explore, 1), gap=0)
        self.setFocus()

    @property
    def workbench(self) -> Workbench | None:
        """The live scene on show, if any."""
        return self.explore

    def toggle_dark(self) -> None:
        self.dark = not self.dark
        preferences().setValue("dark", self.dark)
        self._use_theme()

    def show_help(self) -> None:
        sheet = HelpSheet(self.menus, self)
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sheet.open()

    def _use_theme(self) -> None:
        palette = theme.DARK if self.dark else theme.LIGHT
        theme.use(theme.Theme(palette, theme.scale_for(self.width(), self.height())))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._use_theme()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        self.explore.shut_down()


def _prefers_dark() -> bool:
    desktop = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return bool(preferences().value("dark", desktop, bool))
