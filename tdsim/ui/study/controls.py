"""Single controls tied to the study."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError
from tdsim.model.notation.lists import read_list, write_list
from tdsim.model.parameters import Number, Parameter, Value
from tdsim.ui.study.store import StudyStore
from tdsim.ui.widgets.layout import row
from tdsim.ui.widgets.parameter import Symbol, ValueBox, control_for
from tdsim.ui.widgets.tooltips import complain


class StudyControl(QWidget):
    """Shows one value of the study, and edits it."""

    def __init__(
        self,
        store: StudyStore,
        parameter: Parameter,
        read: Callable[[Study], Value],
        write: Callable[[Study, Any], Study],
        owner: str = "Study",
    ) -> None:
        super().__init__()
        self._read = read
        self.control = control_for(parameter, owner)
        self.control.changed.connect(lambda value: store.change(lambda s: write(s, value), self))
        self.control.finished.connect(store.end_gesture)
        row(self, self.control)

    def show_study(self, study: Study) -> None:
        self.control.show_value(self._read(study))


def field_control(store: StudyStore, parameter: Number) -> StudyControl:
    """For a parameter that the study holds under the same name."""
    return StudyControl(
        store,
        parameter,
        lambda study: getattr(study, parameter.name),
        lambda study, value: replace(study, **{parameter.name: value}),
    )


class ListBox(ValueBox):
    """Takes a list of a parameter's values, and says what is wrong with anything else."""

    def __init__(self) -> None:
        super().__init__()
        self.editingFinished.connect(self._enter)

    def show_values(self, parameter: Number, values: Sequence[Value]) -> None:
        self._parameter, self._shown = parameter, write_list(values)
        self.setToolTip(
            f"Values to try, each {parameter.allowed}.\n"
            "Three dots continue a pattern: 0, 0.1, ..., 1 or 1, 2, 4, ..., 64"
        )
        self._restore()

    def _enter(self) -> None:
        self.setProperty("refused", False)
        if self.text() == self._shown:
            return
        try:
            values = read_list(self._parameter, self.text())
        except InputError as error:
            complain(self, str(error))
            if self.hasFocus():
                self.setProperty("refused", True)
                return  # a long list is easier to mend than to type again
        else:
            self.entered.emit(values)
        self._restore()


class ListControl(QWidget):
    def __init__(self, parameter: Number, owner: str) -> None:
        super().__init__()
        self.box = ListBox()
        self.box.setAccessibleName(f"{owner} {parameter.name} values")
        row(self, Symbol(parameter), (self.box, 1), gap=2)
