"""Holds the study, and the studies before it."""

from collections.abc import Callable, Hashable
from typing import Any, cast

from PySide6.QtCore import QObject, Signal

from tdsim.model.errors import InputError
from tdsim.model.study import Study
from tdsim.ui.store import Store


class StudyStore(Store):
    """Undo asks nothing of a scene but equality, so a study can stand in for one."""

    refused = Signal(str)

    def __init__(self, study: Study, parent: QObject) -> None:
        super().__init__(cast(Any, study), parent)

    @property
    def study(self) -> Study:
        return cast(Study, self.scene)

    def change(self, change: Callable[[Study], Study], gesture: Hashable = None) -> None:
        """A change that makes no valid study is refused, and the controls go back."""
        try:
            study = change(self.study)
        except InputError as error:
            self.refused.emit(sentence(str(error)))
            self.changed.emit()
        else:
            self.edit(cast(Any, study), gesture)


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}."
