import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tdsim.ui.app.launch import application, first_scene
from tdsim.ui.app.window import Window
from tdsim.ui.theme import theme
from tests.driver import Driver


@pytest.fixture(autouse=True)
def usual_theme():
    """The theme is global, and the test before may have left it dark or enlarged."""
    theme.use(theme.Theme())


@pytest.fixture
def open_window(qtbot):
    """Opens windows, and fails the test if closing them leaves a window or a thread behind."""
    application()
    gc.disable()  # as in the app: no worker thread may collect a widget
    threads, windows = set(threading.enumerate()), []

    def open_one(scene=None, size=(1600, 900), dark=False):
        windows.append(Window(scene or first_scene(), size, dark=dark))
        with qtbot.waitActive(windows[-1]):
            windows[-1].show()
            windows[-1].activateWindow()
        driver = Driver(windows[-1])
        driver.rest()
        return driver

    yield open_one
    for window in windows:
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not [each for each in QApplication.topLevelWidgets() if isinstance(each, Window)]
    assert not [each for each in set(threading.enumerate()) - threads if not each.daemon]


@pytest.fixture
def app(open_window):
    return open_window()
