"""Starting from a shortcut or a double click, where there is no console."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QMessageBox

from tdsim.cli import app, launch
from tdsim.files.places import resource


@pytest.fixture
def dialogs(qapp, monkeypatch):
    shown = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    monkeypatch.setattr("gc.disable", lambda: None)
    return shown


def tdsim_app(monkeypatch, *words):
    monkeypatch.setattr(sys, "argv", ["tdsim-app", *map(str, words)])
    return app.main()


@pytest.mark.parametrize("name", ["bad.tdsim", "absent.tdsim"])
def test_a_file_that_cannot_be_opened_gets_a_dialog(name, dialogs, tmp_path, monkeypatch):
    (tmp_path / "bad.tdsim").write_text("not a scene")
    monkeypatch.setattr(sys, "stdout", None)  # as under pythonw
    monkeypatch.setattr(sys, "stderr", None)
    assert tdsim_app(monkeypatch, tmp_path / name) == 2
    (text,) = dialogs
    assert "tdsim could not start" in text and name in text


def test_an_unexpected_error_while_starting_gets_a_dialog(dialogs, monkeypatch):
    monkeypatch.setattr(launch, "execute", lambda options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tdsim_app(monkeypatch)
    assert "ZeroDivisionError" in dialogs[0]


def test_a_failing_command_waits_for_no_click(dialogs, monkeypatch, capsys):
    assert tdsim_app(monkeypatch, "solve", "--env", "nowhere") == 2
    assert dialogs == []
    assert "nowhere" in capsys.readouterr().err


def test_a_file_that_macos_hands_over_opens_but_the_running_script_does_not(tmp_path):
    script = tmp_path / "start.py"
    script.write_text("""
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from tdsim.ui.app.launch import application, open_window
from tdsim.ui.app.window import Window

def drop():
    (window,) = (each for each in app.topLevelWidgets() if isinstance(each, Window))
    app.file_requested.connect(lambda path: print(path.name))
    window.windowTitleChanged.connect(lambda title: (print(title, flush=True), os._exit(0)))
    for file in sys.argv:
        app.sendEvent(app, QFileOpenEvent(file))
    app.sendEvent(app, QFileOpenEvent(os.environ["DROPPED"]))

app = application()
QTimer.singleShot(0, drop)
open_window()
""")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DROPPED", str(resource("exercises", "6.3.tdsim")))
        command = [sys.executable, "-X", "utf8", script]
        ran = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert ran.stdout.splitlines() == ["6.3.tdsim", "6.3.tdsim – tdsim"]
