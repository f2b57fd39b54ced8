"""The box for the values that a study tries."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from tdsim.model.errors import InputError
from tdsim.model.notation.lists import read_list, write_list
from tdsim.model.parameters import Number, Value
from tdsim.ui.widgets.layout import row
from tdsim.ui.widgets.parameter import Symbol, ValueBox
from tdsim.ui.widgets.tooltips import complain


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
