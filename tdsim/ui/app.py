"""Starts the application: for a window, or to draw one off screen."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tdsim.engine.precompile import compiling_elsewhere, load_all
from tdsim.model.environments import built_in
from tdsim.model.scene import Scene
from tdsim.ui import theme
from tdsim.ui.export import save_picture
from tdsim.ui.window import Window

_FIRST_PAINT_MILLISECONDS = 100
_COLLECTION_MILLISECONDS = 500


def application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(["tdsim"])
    app.setStyle("Fusion")
    app.setFont(theme.font())
    return app


def open_window() -> int:
    app = application()
    room = app.primaryScreen().availableSize()
    window = Window(first_scene(), (room.width() * 9 // 10, room.height() * 9 // 10))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    with running(window):
        window.show()
        return app.exec()


@contextmanager
def running(window: Window) -> Iterator[None]:
    """The background life of an open window: compiled code loads, and garbage is collected."""
    # Python would collect garbage on any thread, and a widget deleted off the GUI thread crashes.
    gc.disable()
    # Each of the many calls from Qt into Python may wait this long for a busy thread's GIL.
    sys.setswitchinterval(0.0002)
    loader = threading.Thread(target=_load_compiled_code)

    def start_loading() -> None:
        window.explore.feed.start_averaging()
        loader.start()

    collector = QTimer(window, interval=_COLLECTION_MILLISECONDS)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    QTimer.singleShot(_FIRST_PAINT_MILLISECONDS, window, start_loading)
    with compiling_elsewhere() as child:
        window.closing.connect(child.close)  # workers that wait for it must be let go first
        yield
    if loader.is_alive():
        loader.join()


def render(path: Path, size: tuple[int, int], *, dark: bool) -> None:
    app = application()
    scene = first_scene()
    window = Window(scene.at(20), size, dark=dark)
    try:
        window.show()
        window.explore.finish()
        app.processEvents()
        save_picture(window, path)
    finally:
        window.close()


def first_scene() -> Scene:
    return Scene.of(built_in("random-walk"))


def _load_compiled_code() -> None:
    load_all()
    gc.freeze()  # Numba's half a million objects live for good; searching them takes a long stall


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 20 else 1 if middle > 10 else 0)
