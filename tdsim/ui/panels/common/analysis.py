"""What the panels that take the chosen learner apart have in common."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import NoAnswerError
from tdsim.model.parameters import N, Number, Value
from tdsim.ui.controls.scene_controls import StoreControl
from tdsim.ui.panels.common.tables import note_table
from tdsim.ui.panels.common.view import PlotView, Table, View
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, cover_with_message
from tdsim.ui.theme.style import follow_theme


class Hotspot(NamedTuple):
    """A part of the surface that answers the pointer."""

    area: QRectF
    read: Callable[[QPointF], Sequence[str]]
    press: Callable[[QPointF], object] | None = None


class ParameterSlider(StoreControl[Scene]):
    """The chosen learner's n or λ, which it carries even if its method has no use for it."""

    def __init__(self, store: Store, parameter: Number) -> None:
        def write(scene: Scene, value: Value) -> Scene:
            change: dict[str, Any] = {"n" if parameter is N else "lam": value}
            return scene.with_learner(scene.chosen, replace(scene.learner, **change))

        super().__init__(store, parameter, lambda scene: scene.learner.get(parameter.name), write)
        self.parameter = parameter
        follow_theme(self, self._restyle)

    def _restyle(self) -> None:
        self.setMaximumWidth(theme.px(280))
        self.setContentsMargins(theme.px(10), 0, 0, 0)  # or its letter joins what stands before it


class AnalysisView(View):
    """Shows what `analyse` makes of the frame or, if that has no answer, the reason."""

    def build(self) -> None:
        self.spots: list[Hotspot] = []  # as last painted; earlier ones lie on top
        self._header_sliders: list[ParameterSlider] = []

    @staticmethod
    def analyse(frame: Frame) -> Any:
        """Runs off the GUI thread. Raises NoAnswerError if there is nothing to draw."""

    @classmethod
    def prepare(cls, frame: Frame) -> Any:
        try:
            return cls.analyse(frame)
        except NoAnswerError as error:
            return str(error)

    @property
    def why_empty(self) -> str:
        return self.prepared if isinstance(self.prepared, str) else ""

    def state_name(self, state: int) -> str:
        environment = self.scene.environment
        ended = state == environment.end
        return environment.drawing.end_name if ended else environment.states[state]

    def add_header_slider(self, parameter: Number) -> None:
        """A slider in the header, shown when the learner's card has none for this parameter."""
        self._header_sliders.append(ParameterSlider(self.store, parameter))
        self.header.insertWidget(self.header.count() - 1, self._header_sliders[-1], 2)

    def settings_used(self) -> str:
        """For the caption."""
        return ""

    def controls(self) -> list[QWidget]:
        return [*self.findChildren(ParameterSlider), *super().controls()]

    def redraw(self) -> None:
        scene, used = self.scene, self.settings_used()
        for slider in self._header_sliders:
            slider.setVisible(slider.parameter.name not in scene.learner.parameters)
            slider.show_document(scene)
        name = learner_names(scene)[scene.chosen]
        wordings = (f"Learner {scene.chosen}, {name}   {used}", f"{name}   {used}", used or name)
        self.caption.set_text(*map(str.strip, wordings), f"{scene.chosen}", learner=scene.chosen)
        self.surface.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.spots = []
        if self.why_empty:
            cover_with_message(painter, box, self.why_empty)
        else:
            self.draw(painter, box)

    def readout(self, at: QPointF) -> Sequence[Line]:
        spot = self._spot_at(at)
        return [Line(text) for text in spot.read(at)] if spot else ()

    def press(self, at: QPointF) -> None:
        if (spot := self._spot_at(at)) and spot.press:
            spot.press(at)

    def describe(self) -> str:
        return self.why_empty or self.summary()

    def table(self) -> Table:
        return note_table(self.why_empty) if self.why_empty else self.numbers()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        """Paint the answer, and list its `spots`."""

    def summary(self) -> str:
        raise NotImplementedError

    def numbers(self) -> Table:
        raise NotImplementedError

    def _spot_at(self, at: QPointF) -> Hotspot | None:
        return next((spot for spot in self.spots if spot.area.contains(at)), None)


class AnalysisChart(AnalysisView, PlotView):
    """An analysis on a plot: `fill_plot` gives it its items, and `draw` writes over them."""

    def build(self) -> None:
        super().build()
        self.plot.resized.connect(self._refill)

    def redraw(self) -> None:
        super().redraw()
        self._refill()

    def _refill(self) -> None:
        if self.has_picture:
            if not self.why_empty:
                self.fill_plot(self.plot)
            self.plot.end()

    def fill_plot(self, plot: Plot) -> None:
        raise NotImplementedError
