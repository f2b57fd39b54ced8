"""What every panel has in common: a titled card around a surface that draws a picture."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar, TypeVar, cast

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QPainter, QWhatsThisClickedEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFrame,
    QLineEdit,
    QWidget,
)

from tdsim.engine.replay.history import Track
from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import CORRECTION
from tdsim.model.learning.offered import chosen_correction
from tdsim.model.notation.formula import figure
from tdsim.model.processes.environment import counted
from tdsim.ui.plotting.canvas import Canvas
from tdsim.ui.plotting.figure import footnoted, hidden, without_readouts
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.state.picture import Picture
from tdsim.ui.state.pins import pins_for
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line
from tdsim.ui.theme.style import follow_theme, with_role
from tdsim.ui.widgets.basics import Button, Caption, label
from tdsim.ui.widgets.layout import column, row

Table = Sequence[Sequence[object]]  # the first row is the header
_Layout = TypeVar("_Layout")

_QUIET_MILLISECONDS = 300


class View(QFrame):
    """Its surface is a canvas, which a subclass paints in `paint`."""

    title: ClassVar[str]
    usual_room: ClassVar[tuple[float, float]] = 1.0, 1.0
    shows_averages: ClassVar[bool] = False
    parts: ClassVar[tuple[str, ...]] = ()  # those that a scene may hide

    # These exist only while it `has_picture`.
    picture: Picture
    frame: Frame
    scene: Scene
    prepared: Any

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.store, self.panel = store, panel
        self.has_picture = False
        self.may_write_rule = True  # beneath a drawing; not on a slide with a formula of its own
        self.is_figure = False  # while so, `redraw` and `paint` leave out hints
        self._kept: tuple[object, object] | None = None
        self.heading = label(self.title, "title")
        self.caption = Caption()
        self.header = row(None, self.heading, (self.caption, 1), gap=6)
        tip = "Let this panel fill the window, or put it back (Z)"
        self._enlarge = Button("", self.enlarge, "quiet", name=f"Enlarge {panel}", tip=tip)
        tip = "What the symbols and terms here mean"
        explain = Button("?", self._ask_for_terms, "round", name=f"Explain {panel}", tip=tip)
        self.surface = self.make_surface()
        self.surface.setAccessibleName(self.title)
        self.body = column(
            with_role(self, "card"),
            row(None, (self.header, 1), explain, self._enlarge.with_icon("enlarge"), gap=5),
            (self.surface, 1),
            gap=3,
            margin=(theme.PADDING, 8),
        )
        # A screen reader wants the description once things have come to rest.
        self._describer = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._describer.timeout.connect(self._describe)
        follow_theme(self, self._restyle)
        self.build()

    def build(self) -> None:
        """Add what this kind of view has of its own, such as controls in its header."""

    @staticmethod
    def prepare(frame: Frame) -> Any:
        """Work out what this view needs beyond the frame. Runs off the GUI thread."""

    @classmethod
    def room(cls, scene: Scene) -> tuple[float, float]:
        """The width and height that it would like, relative to its neighbours'."""
        return cls.usual_room

    def is_behind(self, picture: Picture) -> bool:
        if not self.has_picture:
            return True
        return (
            self.picture is not picture if self.shows_averages else self.frame is not picture.frame
        )

    @property
    def ghosts(self) -> Mapping[int, Track]:
        """The curves from before a slider moved. Pinned ones take their place."""
        return {} if any(pins_for(self.scene, self.store.pins)) else self.picture.ghosts

    @property
    def colour(self) -> str:
        """The chosen learner's."""
        return theme.learner_colour(self.scene.chosen)

    def hides(self, part: str) -> bool:
        return self.scene.hides(self.panel, part)

    def kept_layout(self, subject: object, make: Callable[[], _Layout]) -> _Layout:
        """What `make` gave, until the subject, the surface's size or the theme changes."""
        key = subject, self.surface.size(), theme.current()
        if self._kept is None or self._kept[0] != key:
            self._kept = key, make()
        return cast(_Layout, self._kept[1])

    def value_text(self, value: float, decimals: int = 3) -> str:
        """With more decimals where the environment's values are tiny."""
        return figure(value, self.scene.environment.decimals(decimals))

    def hint(self, text: str) -> str:
        """Advice on what to do next, which a figure leaves out."""
        return "" if self.is_figure else text

    @property
    def start_hint(self) -> str:
        return self.hint(" Press Step or Play.")

    def show_picture(self, picture: Picture) -> None:
        if not self.has_picture:
            self.setEnabled(True)
        changed = not (self.has_picture and self.looks_the_same_in(picture))
        self.picture, self.frame, self.scene = picture, picture.frame, picture.scene
        self.prepared, self.has_picture = picture.prepared[self.panel], True
        self._enlarge.with_icon("shrink" if picture.scene.enlarged else "enlarge")
        if changed:
            self.redraw()
        self._describer.start()

    def looks_the_same_in(self, picture: Picture) -> bool:
        """Whether the next picture needs no redrawing."""
        return False

    def put_away(self) -> None:
        """Hide, and let go of the picture: it holds a whole tape."""
        self.hide()
        self.setEnabled(False)  # a control that is being held would go on getting the pointer
        self._describer.stop()
        if self.has_picture:
            self.has_picture = False
            del self.picture, self.frame, self.scene, self.prepared

    def make_surface(self) -> QWidget:
        return Canvas(self)

    def redraw(self) -> None:
        """The picture or the theme has changed."""
        self.surface.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        """Paint the surface; on a plot, over its curves."""

    def readout(self, at: QPointF) -> Sequence[Line]:
        """What to say about the place that the pointer is over."""
        return ()

    def press(self, at: QPointF) -> None:
        """The surface was clicked."""

    def come_to_rest(self) -> None:
        """Finish any animation, as before a picture is taken."""

    def describe(self) -> str:
        """What the view shows now, for someone who cannot see it."""
        raise NotImplementedError

    def table(self) -> Table:
        """The numbers that it draws."""
        raise NotImplementedError

    def controls(self) -> list[QWidget]:
        """What a figure leaves out."""
        kinds = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
        return [each for each in self.findChildren(QWidget) if isinstance(each, kinds)]

    def settings(self) -> list[str]:
        """What a figure says beneath itself. A view adds whatever its own controls have set."""
        scene, (episodes, steps) = self.scene, self.scene.position
        moment = f"after {counted(episodes, 'episode')}"
        moment += f" and {counted(steps, 'step')}" * bool(steps)
        said = [f"{scene.environment.title}, γ {scene.gamma:g}, seed {scene.seed}, {moment}"]
        for learner in scene.learners.values():
            used = (name for name in learner.options if name not in ("algorithm", CORRECTION))
            said.append(", ".join([learner.title, *map(learner.phrase, used)]))
            if scene.task == PREDICTION and scene.environment.is_off_policy:
                said[-1] += f", off-policy with correction {chosen_correction(learner) or NONE}"
        return said

    @contextmanager
    def as_figure(self) -> Iterator[None]:
        """Meanwhile `render` gives a figure that stands alone, as vectors on a PDF or an SVG."""
        self.is_figure = True
        try:
            self.come_to_rest()
            self.redraw()
            settings = self.settings()
            with hidden(self.controls()), footnoted(self.body, settings), without_readouts(self):
                yield
        finally:
            self.is_figure = False
            self.body.activate()
            self.redraw()

    def enlarge(self) -> None:
        """Fill the stage, or stop doing so."""
        scene = self.store.scene
        self.store.edit(replace(scene, enlarged=None if scene.enlarged else self.panel))

    def _ask_for_terms(self) -> None:
        QApplication.sendEvent(self.window(), QWhatsThisClickedEvent(self.panel))

    def _describe(self) -> None:
        self.surface.setAccessibleDescription(self.describe())

    def _restyle(self) -> None:
        if self.has_picture and self.isVisible():
            self.redraw()


class PlotView(View):
    """Its surface is a plot, which a subclass fills in `redraw`."""

    def make_surface(self) -> QWidget:
        self.plot = Plot(self)
        return self.plot
