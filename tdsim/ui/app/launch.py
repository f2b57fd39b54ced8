"""Starts the application, and looks after its window in the background."""

import gc
import locale
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QApplication

from tdsim.engine.compiling.precompile import ChildCompiler, compiling_elsewhere
from tdsim.files.document_io import is_document
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.ui.app.compiling_notice import CompilingNotice
from tdsim.ui.app.crashes import CrashReporter
from tdsim.ui.app.desktop import Application
from tdsim.ui.app.garbage import collect_garbage_on_gui_thread
from tdsim.ui.app.overrides import guard_overrides
from tdsim.ui.app.saving.autosave import Autosave
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.app.window import Window
from tdsim.ui.lessons.formulas import typeset
from tdsim.ui.theme import theme

LOADER = "loader"  # the thread's name

_COMFORTABLE = QSize(1280, 720)  # holds two learners' cards
_FRAME = QSize(8, 40)
_FIRST_PAINT_MILLISECONDS = 50


def application() -> QApplication:
    guard_overrides()
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else Application()
    if hasattr(locale, "LC_MESSAGES"):  # Qt has set it, and the system's errors would follow it
        locale.setlocale(locale.LC_MESSAGES, "C")
    app.setStyle("Fusion")
    app.setFont(theme.font())
    return app


def opening_size(room: QSize) -> tuple[int, int]:
    """Most of the screen, and on a small one all that the window's frame leaves."""
    size = (room * 0.9).expandedTo(_COMFORTABLE).boundedTo(room - _FRAME)
    return size.width(), size.height()


def open_window(path: Path | None = None, page: int | None = None, *, present: bool = False) -> int:
    """A tdsim file that cannot be opened is an error before any window appears.

    `page` is a lesson's, counted from 1.
    """
    document = read_document(path) if path and is_document(path) else None
    app = application()
    room = app.primaryScreen().availableGeometry()
    window = Window(first_scene(), opening_size(room.size()))
    spare = (room.size() - _FRAME - window.size()) / 2
    window.move(room.x() + spare.width(), room.y() + spare.height())  # Windows would cascade it
    window.welcome_if_new()
    autosave = Autosave(window)
    window.closing.connect(autosave.close)
    if isinstance(app, Application):
        app.file_requested.connect(window.documents.open)
    sys.excepthook = CrashReporter(window).report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    with running(window):
        window.show()
        if present:
            window.look.present()
        if path:  # restore the last session first, so that Undo leads back to it
            autosave.restore(wait=True, tab=False)
        else:  # a large autosave must not hold up the window
            _after_first_paint(window, autosave.restore)
        if path and document:
            window.documents.take(document, path)
            if page and window.reader:
                window.reader.turn_to(page - 1)
        elif path:
            window.documents.open(path)
        return app.exec()


@contextmanager
def running(window: Window) -> Iterator[None]:
    """The background life of an open window: compiled code loads, and garbage is collected."""
    # Beside a busy thread, each of Qt's many calls into Python waits this long for the GIL, and the
    # default 5 ms freezes the window. Windows rounds anything below 1 ms to 0, and threads spin.
    sys.setswitchinterval(0.001)
    loader = threading.Thread(target=lambda: _preload(child), name=LOADER)

    def start_loading() -> None:
        child.start_if_cache_is_empty()
        window.explore.pictures.start_averaging()
        loader.start()

    collect_garbage_on_gui_thread(window)
    _after_first_paint(window, start_loading)
    with compiling_elsewhere() as child:
        CompilingNotice(window.header.free_space, lambda: child.holds_up_work)
        window.closing.connect(child.close)  # frees the workers that are waiting for it
        yield
    if loader.is_alive():
        loader.join()


def _after_first_paint(window: Window, action: Callable[[], None]) -> None:
    """The delay starts with the event loop, since showing the window may itself take as long."""
    QTimer.singleShot(
        0, window, lambda: QTimer.singleShot(_FIRST_PAINT_MILLISECONDS, window, action)
    )


def first_scene() -> Scene:
    return Scene.of(built_in("random-walk"))


def _preload(child: ChildCompiler) -> None:
    child.load_the_rest()
    typeset("x", True)  # imports the typesetter and reads its font, which a lesson would wait for
    gc.freeze()  # searching Numba's half a million lasting objects would freeze the window
