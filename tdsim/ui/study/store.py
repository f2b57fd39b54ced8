"""Holds the study, and the studies before it."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from tdsim.files.mine import new_id
from tdsim.model.documents.presets import preset_of
from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError, sentence
from tdsim.model.processes.environment import counted
from tdsim.ui.state.mine import STUDY, Mine
from tdsim.ui.state.undo import Undoable


class StudyStore(Undoable[Study]):
    """A study becomes an entry of the Mine list when the user changes its experiment."""

    refused = Signal(str)

    def __init__(self, study: Study, mine: Mine, parent: QObject) -> None:
        super().__init__(study, parent)
        self.mine = mine
        self.changed.connect(self._keep)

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
            return
        if not (study.mine_key or preset_of(study) or study.experiment == self.study.experiment):
            study = replace(study, mine_key=new_id())
        if study == self.study and study.mine_key != self.study.mine_key:
            self.show(study)
        else:
            self.edit(study, gesture)

    def _keep(self) -> None:
        if (study := self.study).mine_key:
            methods = ", ".join(dict.fromkeys(each.learner.title for each in study.series))
            summary = (
                f"{counted(len(study.learners), 'setting')}, {counted(study.runs, 'run')}"
                f" of {counted(study.episodes, 'episode')}."
            )
            self.mine.keep(study, STUDY, f"{study.environment.title}: {methods}", summary)
