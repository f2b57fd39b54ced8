"""The control for any declared parameter."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tdsim.files.glossary import terms_named
from tdsim.model.errors import InputError
from tdsim.model.parameters import Choice, Number, Parameter, Value
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.typesetting import draw_formula
from tdsim.ui.widgets.basics import Menu, label
from tdsim.ui.widgets.layout import row
from tdsim.ui.widgets.slider import Slider
from tdsim.ui.widgets.tooltips import complain, explained


def _written(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.12g}".replace("-", "−")


class ValueBox(QLineEdit):
    """Shows a value that can be typed over. Escape goes back to it."""

    entered = Signal(object)
    _shown = ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self._restore()
        else:
            super().keyPressEvent(event)

    def _restore(self) -> None:
        if self.text() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)


class NumberBox(ValueBox):
    """Takes a point or a comma, whatever the locale, and says what is wrong with anything else."""

    def __init__(self, parameter: Number, name: str, width: float = 66) -> None:
        super().__init__()
        self._parameter, self._width = parameter, width
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setToolTip(f"{parameter.meaning.capitalize()}: {parameter.allowed}")
        self.editingFinished.connect(self._enter)
        follow_theme(self, self._fit)

    def _fit(self) -> None:
        """Wider only for a formula or a huge count: a dragged number must not move its slider."""
        is_long = "/" in self._shown or (self._shown.isdigit() and len(self._shown) > 5)
        needed = width_of(self._shown[:12], theme.font()) + theme.px(16) if is_long else 0
        self.setFixedWidth(max(theme.px(self._width), round(needed)))

    def show_value(self, value: Value) -> None:
        text = _written(value)
        if text != self._shown:  # or playback would wipe out what is being typed
            self._shown = text
            self._restore()
            self._fit()

    def _enter(self) -> None:
        typed = self.text()
        if typed == self._shown:
            return
        self._restore()
        try:
            # In a whole number a comma may separate thousands, so there it is refused.
            value = self._parameter.check(
                typed if self._parameter.whole else typed.replace(",", ".")
            )
        except InputError as error:
            complain(self, str(error))
        else:
            self.entered.emit(value)


def _explained(parameter: Parameter, *options: str) -> str:
    return explained(parameter.meaning.capitalize(), terms_named(parameter.name, *options))


class Symbol(QWidget):
    """A letter as the formulas show it: in the text face, γ looks like y."""

    def __init__(self, parameter: Number) -> None:
        super().__init__()
        self._formula = parameter.symbol.replace("₀", "_{0}")
        self.setToolTip(_explained(parameter))
        follow_theme(self, lambda: self.setFixedWidth(theme.px(25)))

    def paintEvent(self, event: QPaintEvent) -> None:
        size = theme.px(theme.FORMULA - 1)
        baseline = QPointF(1, self.height() / 2 + size * 0.24)
        with QPainter(self) as painter:
            draw_formula(painter, baseline, self._formula, size, theme.palette().ink)


def _name(text: str) -> QWidget:
    name = label(text, "note")
    follow_theme(name, lambda: name.setMinimumWidth(theme.px(66)))
    return name


class NumberControl(QWidget):
    """A slider that rests on round numbers, and a box for any other."""

    changed = Signal(object)
    finished = Signal()  # a drag has ended, or a value was typed

    def __init__(self, parameter: Number, owner: str, learner: int | None) -> None:
        super().__init__()
        self.stops, self._symbol = parameter.stops, parameter.symbol
        name = f"{owner} {parameter.name}, {parameter.meaning}".strip()
        self.slider = Slider(name, learner)
        self.slider.setPageStep(5)
        self.slider.setToolTip(_explained(parameter))
        self.setToolTip(self.slider.toolTip())
        self.box = NumberBox(parameter, f"{name}, typed")
        symbol = Symbol(parameter) if len(parameter.symbol) < 3 else _name(parameter.symbol)
        row(self, symbol, (self.slider, 1), self.box, gap=2)

        self.slider.valueChanged.connect(lambda stop: self.changed.emit(self.stops[stop]))
        self.slider.sliderPressed.connect(self.finished)
        self.slider.sliderReleased.connect(self.finished)
        self.box.entered.connect(self._take_typed)

    def show_value(self, value: Value) -> None:
        self.box.show_value(value)
        self.slider.set_spoken(f"{self._symbol} {_written(value)}".strip())
        stops = self.stops
        if isinstance(value, str):
            self.slider.show_value(0, len(stops) - 1)
        else:
            nearest = min(range(len(stops)), key=lambda stop: abs(stops[stop] - value))
            self.slider.show_value(nearest, len(stops) - 1)

    def _take_typed(self, value: Value) -> None:
        self.finished.emit()
        self.changed.emit(value)
        self.finished.emit()


class ChoiceControl(QWidget):
    changed = Signal(object)
    finished = Signal()

    def __init__(self, parameter: Choice, owner: str) -> None:
        super().__init__()
        options = {option: parameter.word_for(option) for option in parameter.options}
        self.menu = Menu(f"{owner} {parameter.name}".strip(), options)
        self.setToolTip(_explained(parameter, *options.values()))
        self.menu.chosen.connect(self.changed)
        self.menu.chosen.connect(self.finished)
        row(self, _name(parameter.name.capitalize()), (self.menu, 1), gap=2)

    def show_value(self, value: Value) -> None:
        self.menu.show_choice(value)
