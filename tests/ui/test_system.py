import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from tdsim.model.errors import InputError
from tdsim.ui.app import system

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems ship what Qt needs")


def python_without_display(*words):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {k: v for k, v in os.environ.items() if k not in unset}
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@on_linux
def test_no_display_gets_a_message_and_no_abort():
    finished = python_without_display("-m", "tdsim")
    assert finished.returncode == 2
    assert "there is no display" in finished.stderr


@on_linux
def test_the_library_that_is_really_missing_is_named(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(system, "_loads", lambda library: "icccm" not in library)
    with pytest.raises(InputError, match="apt-get install libxcb-icccm4\n") as caught:
        system.require_qt(display=True)
    assert "cursor" not in str(caught.value)


def test_render_needs_no_display_and_imports_modules_in_good_time(tmp_path):
    """Two threads need the first two, so those come before any thread. Pydantic can wait."""
    program = """
import sys, threading
from tdsim.cli import main
class Watch:
    def find_spec(name, path, target):
        if name in ("colorama", "numpy.random"):
            print(name, threading.active_count())
sys.meta_path.insert(0, Watch)
assert not main(["render", "--size", "1024x768", "-o", sys.argv[1]])
assert "pydantic" not in sys.modules
"""
    finished = python_without_display("-c", program, tmp_path / "a.png")
    assert (finished.returncode, finished.stderr) == (0, "")
    assert sorted(finished.stdout.splitlines()[:2]) == ["colorama 1", "numpy.random 1"]
    image = QImage(tmp_path / "a.png")
    assert image.size().toTuple() == (1024, 768)
    assert len({image.pixel(x, 400) for x in range(1024)}) > 20


def test_an_arithmetic_error_inside_a_call_from_qt_is_reported_without_a_crash():
    """In a process of its own, with one class imported before the application and one after."""
    program = """
import sys
from PySide6.QtCore import QTimer
from tdsim.ui.app.launch import application
from tdsim.ui.widgets.slider import Slider
app = application()
from tdsim.ui.study.figure import FigureCard
seen = set()
def report(kind, *_):
    print(kind.__name__)
    seen.add(kind)
    if len(seen) == 2:
        QTimer.singleShot(0, app.quit)
sys.excepthook = report
slider, card = Slider("early"), FigureCard()
slider.place_of = lambda value: 1 / 0
card.describe = lambda: [][0]
for widget in (slider, card):
    QTimer.singleShot(0, widget.show)
app.exec()
"""
    command = [sys.executable, "-c", program]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0
    assert set(ran.stdout.split()) == {"ZeroDivisionError", "IndexError"}
