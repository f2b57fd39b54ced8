"""The part of a learner's card about a student's own file, which it reloads when it is saved."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from tdsim.files.code import TEMPLATE_LEARNERS, read_code
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner, OwnCode
from tdsim.ui.state.store import Store
from tdsim.ui.theme.painting import LEFT
from tdsim.ui.widgets.basics import Button, Caption
from tdsim.ui.widgets.dialogs import ask_file, telling
from tdsim.ui.widgets.layout import row

_LOOK_MILLISECONDS = 400  # a watcher would lose the file when an editor saves by renaming


def ask_code(parent: QWidget, use: Callable[[Path], None]) -> None:
    def take(path: Path) -> None:
        with telling(parent.window(), "The file could not be used"):
            use(path)

    ask_file(parent, "Run your algorithm", "Python files (*.py)", take)


def add_own_learner(store: Store, path: Path, twin: Learner | None = None) -> None:
    """By default it is meant to be the chosen learner's twin: their curves should coincide."""
    from tdsim.engine.own_code.runner import why_not_checkable  # off the launch path

    scene = store.scene
    if why_not_checkable(twin := twin or scene.learner):
        twin = TEMPLATE_LEARNERS[scene.task]
    twin = replace(twin, features=None)
    store.edit(scene.with_new_learner(replace(twin, code=read_code(path))))


class CodeRow(QWidget):
    def __init__(self, store: Store, number: int) -> None:
        super().__init__()
        self._store, self._number = store, number
        self._name = Caption(LEFT)
        self._choose = Button("", self._ask, "link", name=f"Choose learner {number}'s file")
        row(self, (self._name, 1), self._choose)
        self._timer = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._reload)

    def show_code(self, code: OwnCode | None) -> None:
        self.setVisible(code is not None)
        self._timer.stop()
        if code:
            self._name.set_text(f"{code.path.name}, meant to be:", code.path.name)
            self._choose.setText("Run…" if code.source is None else "Change…")
            if code.source is not None:
                self._timer.start()

    def _ask(self) -> None:
        ask_code(self, lambda path: self._store.edit(self._with_code(read_code(path))))

    def _reload(self) -> None:
        learner = self._store.scene.learners.get(self._number)
        if learner and learner.code and learner.code.source is not None:
            with suppress(InputError):  # it may be gone for a moment, in the middle of a save
                if (latest := read_code(learner.code.path)) != learner.code:
                    self._store.show(self._with_code(latest))

    def _with_code(self, code: OwnCode) -> Scene:
        scene = self._store.scene
        return scene.with_learner(self._number, replace(scene.learners[self._number], code=code))
