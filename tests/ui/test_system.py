import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from tdsim.model.errors import InputError
from tdsim.ui.app import system

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems ship what Qt needs")


def tdsim_without_display(*words, **variables):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {k: v for k, v in os.environ.items() if k not in unset} | variables
    command = [sys.executable, "-m", "tdsim", *map(str, words)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@on_linux
def test_no_display_gets_a_message_and_no_abort():
    finished = tdsim_without_display()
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


def test_render_needs_no_display(tmp_path):
    finished = tdsim_without_display("render", "--size", "1024x768", "-o", tmp_path / "a.png")
    assert (finished.returncode, finished.stderr) == (0, "")
    image = QImage(tmp_path / "a.png")
    assert image.size().toTuple() == (1024, 768)
    assert len({image.pixel(x, 400) for x in range(1024)}) > 20


def test_modules_that_two_threads_need_are_imported_before_any_thread_starts(tmp_path):
    program = """
import sys, threading
from tdsim.cli import main
class Watch:
    def find_spec(name, path, target):
        if name in ("colorama", "numpy.random"):
            print(name, threading.active_count())
sys.meta_path.insert(0, Watch)
main(["render", "-o", sys.argv[1]])
"""
    command = [sys.executable, "-c", program, tmp_path / "a.png"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert sorted(said.splitlines()[:2]) == ["colorama 1", "numpy.random 1"]


def test_an_arithmetic_error_inside_a_call_from_qt_is_reported_without_a_crash():
    """In a process of its own, with one class imported before the application and one after."""
    program = """
import sys
from PySide6.QtCore import QTimer
from tdsim.ui.app.launch import application
from tdsim.ui.widgets.slider import Slider
app = application()
from tdsim.ui.study.figure import FigureCard
sys.excepthook = lambda kind, *_: print(kind.__name__)
slider, card = Slider("early"), FigureCard()
slider.place_of = lambda value: 1 / 0
card.describe = lambda: [][0]
for widget in (slider, card):
    QTimer.singleShot(0, widget.show)
QTimer.singleShot(200, app.quit)
app.exec()
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.returncode == 0
    assert set(ran.stdout.split()) == {"ZeroDivisionError", "IndexError"}
