"""The commands that export pictures, numbers and animations."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from tdsim.engine.analysis.update_log import first_logged_step, update_log
from tdsim.files.csv_export import save_csv
from tdsim.ui.app.exporting.gif import GifRecorder
from tdsim.ui.app.exporting.pictures import image_of, picture_writer, slide_magnification
from tdsim.ui.app.saving.writer import Saver
from tdsim.ui.widgets.commands import Command
from tdsim.ui.widgets.dialogs import ask_destination
from tdsim.ui.widgets.toast import Toast
from tdsim.ui.workbench.workbench import Workbench

Panel = Any  # a view, or Study's figure: a widget with a `title` and a `table()`


class Exporter(QObject):
    def __init__(
        self, window: QWidget, saver: Saver, toast: Toast, finish: Callable[[], None]
    ) -> None:
        """`finish` waits until what is on show is complete."""
        super().__init__(window)
        self._window, self._saver, self._toast, self._finish = window, saver, toast, finish

    def commands_for(self, panel: Panel) -> Iterator[Command]:
        yield Command("Copy picture", partial(self.copy, panel))
        for kind in ("PNG", "SVG", "PDF"):
            yield Command(f"Save as {kind}…", partial(self.ask_picture, panel, f".{kind.lower()}"))
        yield Command("Save numbers as CSV…", partial(self.ask_numbers, panel))

    def copy(self, subject: QWidget) -> None:
        self._get_ready()
        if isValid(subject):  # finishing may have replaced a panel's view
            QGuiApplication.clipboard().setImage(image_of(subject, slide_magnification(subject)))
            self._toast.say("Copied the picture.")

    def ask_picture(self, subject: QWidget, suffix: str) -> None:
        def save(path: Path) -> None:
            self._get_ready()
            self._save(picture_writer(subject, path, slide_magnification(subject)), path)

        ask_destination(self._window, "Save picture", _file_name(subject) + suffix, save)

    def ask_numbers(self, panel: Panel) -> None:
        def save(path: Path) -> None:
            self._get_ready()
            self._save(partial(save_csv, panel.table(), path), path)

        ask_destination(self._window, "Save numbers", _file_name(panel) + ".csv", save)

    def ask_log(self, bench: Workbench) -> None:
        def save(path: Path) -> None:
            self._get_ready()
            if picture := bench.pictures.picture:
                since = first_logged_step(picture.frame.track)
                extent = f", from step {since:,} of this long run" * (since > 1)
                self._save(partial(save_csv, update_log(picture.frame), path), path, extent)

        ask_destination(self._window, "Save the update log", "updates.csv", save)

    def ask_gif(self, bench: Workbench) -> None:
        def record(path: Path) -> None:
            recorder = GifRecorder(bench, path)
            recorder.finished.connect(lambda write: self._save(write, path))
            recorder.finished.connect(self._toast.hide)
            recorder.start()
            self._toast.say("Recording. Pause to finish.", lasting=True)

        ask_destination(self._window, "Record playback", "tdsim.gif", record)

    def _get_ready(self) -> None:
        self._toast.hide()
        self._finish()

    def _save(self, write: Callable[[], object], path: Path, extent: str = "") -> None:
        self._saver.save(write, f"Saved {path.name}{extent}.")


def _file_name(subject: QWidget) -> str:
    return "-".join(re.findall(r"\w+", getattr(subject, "title", "tdsim").lower()))
