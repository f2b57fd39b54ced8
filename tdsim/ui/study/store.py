"""Holds the study, and the studies before it."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import Signal

from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError, sentence
from tdsim.ui.state.undo import Undoable


class StudyStore(Undoable[Study]):
    refused = Signal(str)

    @property
    def study(self) -> Study:
        return self._value

    def change(self, change: Callable[[Study], Study], gesture: Hashable = None) -> None:
        """A change that makes no valid study is refused, and the controls go back."""
        try:
            study = change(self.study)
        except InputError as error:
            self.refused.emit(sentence(error))
            self.changed.emit()
        else:
            self.edit(study, gesture)
