"""A live scene: its store, the panels that draw it and the transport that moves it."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from tdsim.ui.panels.common.view import View
from tdsim.ui.plotting.legend import Legend
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.state.pins import with_curves_of
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.widgets.layout import column, row
from tdsim.ui.workbench.picture_source import PictureSource
from tdsim.ui.workbench.player import Player
from tdsim.ui.workbench.stage import Stage
from tdsim.ui.workbench.steering_bar import SteeringBar
from tdsim.ui.workbench.transport import TransportBar


class Workbench(QWidget):
    """`side` stands to the left of the panels, and works on the same store."""

    said = Signal(str)  # something that the user should be told

    def __init__(self, store: Store, side: QWidget) -> None:
        super().__init__()
        self.store = store
        store.setParent(self)
        self.pictures = PictureSource(self.store, self)
        self.player = Player(self.store, self.pictures, self)
        self.stage = Stage(self.store, self.pictures)
        self.transport = TransportBar(self.store, self.pictures, self.player)
        self.steering = SteeringBar(self.store, self.pictures)
        self.legend = Legend()
        self.legend.hide()
        self.around_stage = column(None, self.legend, (self.stage, 1), self.steering, gap=6)
        above = row(None, side, (self.around_stage, 1), gap=theme.GAP, margin=theme.GAP)
        column(self, (above, 1), self.transport, gap=0)
        self.pictures.changed.connect(self._report_limit)
        self.pictures.changed.connect(self._show_legend)
        self.pictures.changed.connect(self.steering.show_choices)
        self.steering.steered.connect(self.player.pause)

    @property
    def side_names_learners(self) -> bool:
        return False

    @property
    def can_play(self) -> bool:
        return self.transport.isVisible()

    def panels(self) -> list[View]:
        return list(self.stage.views.values())

    def pin_curves(self) -> None:
        self.pictures.settle()
        if picture := self.pictures.picture:
            self.store.pins = with_curves_of(picture, self.store.pins)
            self.said.emit("Pinned. Change a setting, and these curves stay for comparison.")

    def unpin_curves(self) -> None:
        self.store.pins = ()
        self.pictures.refresh()

    def finish(self) -> None:
        """Wait until everything is computed and at rest."""
        self.pictures.finish()
        self.stage.finish()

    def shut_down(self) -> None:
        self.player.pause()
        self.pictures.close()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()

    def _show_legend(self) -> None:
        """Name the learners' colours, if nothing else on screen does."""
        scene = self.store.scene
        named = self.side_names_learners or scene.shows("values") or len(scene.learners) < 2
        named |= scene.shows("error") and scene.hides("error", "run")  # each curve has its name
        needed = not named and (scene.shows("experience") or scene.shows("error"))
        if needed:
            self.legend.set_names(learner_names(scene))
        self.legend.setVisible(needed)

    def _report_limit(self) -> None:
        if (picture := self.pictures.current) and picture.frame.why_stopped:
            self.said.emit(f"Stopped here: {picture.frame.why_stopped}.")
