"""Each step's ratio π/b along the episode, above bars of their running product."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.notation.formula import brief
from tdsim.ui.panels.common.actions import move_names
from tdsim.ui.panels.common.analysis import AnalysisChart, Hotspot
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.charting import label_width, write
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_message, draw_text
from tdsim.ui.theme.theme import px

_MOST_STEPS, _FEWEST_COLUMNS = 40, 4
_ROWS = ("state", "action", "π / b", "ratio ρ")
_LINE = 1.45  # in ems
_HEADROOM = 1.3  # for the number on the tallest bar
_LARGEST = 1e100


class Step(NamedTuple):
    number: int
    state: str
    action: str
    policy: float  # the action's chance
    behaviour: float
    ratio: float
    product: float  # of the ratios so far


def is_off_policy(scene: Scene) -> bool:
    return scene.task == PREDICTION and scene.environment.is_off_policy


class RatiosView(AnalysisChart):
    title = "Ratios"
    usual_room = 1.0, 1.6

    @staticmethod
    def analyse(frame: Frame) -> list[Step]:
        """The latest steps of the episode."""
        environment = frame.scene.environment
        policy, behaviour = environment.policy, environment.behaviour
        assert policy is not None
        if behaviour is not None and np.array_equal(policy, behaviour):
            raise NoAnswerError("The behaviour is the same as the policy, so every ratio is 1.")
        names, ratios, products = move_names(environment), frame.ratios, frame.running_ratios
        steps = []
        for t in range(max(0, frame.step - _MOST_STEPS), frame.step):
            pair = environment.pair_of_row[row := frame.rows[t + 1]]
            logged = environment.logged_chances
            taken = behaviour[pair] if behaviour is not None else np.asarray(logged)[row]
            numbers = map(float, (policy[pair], taken, ratios[t], products[t]))
            state = environment.states[frame.episode.states[t]]
            steps.append(Step(t + 1, state, names[pair], *numbers))
        return steps

    def redraw(self) -> None:
        super().redraw()
        self.caption.set_text("π: the evaluated policy   b: the behaviour", "π: policy", "")

    @property
    def _type_size(self) -> float:
        roomy = self.plot.height() > px(340) and self.plot.width() > px(640)
        return theme.HEADLINE if roomy else theme.BODY

    @property
    def _names_width(self) -> int:
        return px(self._type_size * 4.6)

    def _columns(self) -> tuple[list[Step], int]:
        """The latest steps that fit, and how many columns there are."""
        steps: list[Step] = self.prepared
        longest = max(self.scene.environment.states, key=len)
        widest = min(max(label_width(longest), label_width("0.25 / 0.25")), px(110)) + px(12)
        room = (self.plot.width() - self._names_width) * theme.SMALL / self._type_size
        most = min(max(1, int(room / widest)), _MOST_STEPS)
        return steps[-most:], min(most, max(_FEWEST_COLUMNS, self.frame.step))

    def fill_plot(self, plot: Plot) -> None:
        (steps, count), colours = self._columns(), theme.palette()
        products = np.array([step.product for step in steps]).clip(max=_LARGEST)
        top = _HEADROOM * 4 ** np.ceil(np.log2(products.max(initial=2)) / 2)
        above = px(self._type_size * _LINE * (len(_ROWS) + 0.3))
        plot.grid = False
        plot.begin(
            Axis("", -0.5, count - 0.5, own_ticks=(), zooms=False),
            Axis("", 0, top, own_ticks=(), zooms=False),
            margins=QMargins(self._names_width, above, 0, 0),
        )
        if len(steps):
            plot.bars(np.arange(len(steps)), products, 0.6, colours.accent)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        (steps, count), plot, colours = self._columns(), self.plot, theme.palette()
        size, area = self._type_size, plot.area
        plain, bold, line = theme.font(size), theme.font(size, bold=True), px(size * _LINE)
        for i, name in enumerate(_ROWS):
            draw_text(painter, QPointF(0, line * (i + 0.5)), name, plain, colours.muted, LEFT)
        for i, word in enumerate(("product", "so far")):
            at = QPointF(0, area.center().y() + line * (i - 0.5))
            draw_text(painter, at, word, plain, colours.muted, LEFT)
        if not steps:
            draw_message(painter, area, "No step has been taken yet.")
        elif steps[0].number > 1:
            at = QPointF(0, area.bottom() - px(theme.SMALL) / 2)
            write(painter, at, f"step {steps[0].number:,}:", colours.muted, LEFT)
        width = area.width() / count
        for place, step in enumerate(steps):
            x, ink = plot.x_of(place), colours.ink if step.ratio else colours.warning
            chances = f"{step.policy:.3g} / {step.behaviour:.3g}"
            for i, text in enumerate((step.state, step.action, chances, brief(step.ratio))):
                font = bold if i == len(_ROWS) - 1 else plain
                text = fitting_text(font, width - px(4), text, text.replace(" ", ""))
                draw_text(painter, QPointF(x, line * (i + 0.5)), text, font, ink)
            tip = QPointF(x, plot.y_of(min(step.product, _LARGEST)) - line / 2)
            ink = colours.ink if step.product else colours.warning
            draw_text(painter, tip, _product_text(step), bold, ink)
            column = QRectF(x - width / 2, 0, width, box.height())
            self.spots.append(Hotspot(column, lambda at, step=step: _read(step)))  # type: ignore[misc]

    def summary(self) -> str:
        return " ".join("; ".join(_read(step)) + "." for step in self.prepared[-8:]) or self.title

    def numbers(self) -> Table:
        return [("step", *Step._fields[1:]), *self.prepared]


def _product_text(step: Step) -> str:
    return brief(step.product) if np.isfinite(step.product) else "∞"


def _read(step: Step) -> list[str]:
    return [
        f"Step {step.number:,}: {step.action} in {step.state}",
        f"ρ = {brief(step.policy)} / {brief(step.behaviour)} = {brief(step.ratio)}",
        f"Product so far: {_product_text(step)}",
    ]
