"""A live scene: its store, the panels that draw it and the transport that moves it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from tdsim.model.scene import Scene
from tdsim.ui import theme
from tdsim.ui.controls.layout import column, row
from tdsim.ui.controls.transport import TransportBar
from tdsim.ui.feed import Feed
from tdsim.ui.player import Player
from tdsim.ui.stage import Stage
from tdsim.ui.store import Store


class Workbench(QWidget):
    """`side` makes whatever stands to the left of the panels."""

    said = Signal(str)  # something that the user should be told

    def __init__(self, scene: Scene, side: Callable[[Store], QWidget]) -> None:
        super().__init__()
        self.store = Store(scene, self)
        self.feed = Feed(self.store, self)
        self.player = Player(self.store, self.feed, self)
        self.side = side(self.store)
        self.stage = Stage(self.store, self.feed)
        self.transport = TransportBar(self.store, self.feed, self.player)
        above = row(None, self.side, (self.stage, 1), gap=theme.GAP, margin=theme.GAP)
        column(self, (above, 1), self.transport, gap=0)
        self.feed.changed.connect(self._report_limit)

    def undo(self) -> None:
        self.player.pause()
        self.store.undo()

    def redo(self) -> None:
        self.player.pause()
        self.store.redo()

    def finish(self) -> None:
        """Wait until everything is computed and at rest."""
        self.feed.finish()
        for view in self.stage.views.values():
            view.come_to_rest()

    def shut_down(self) -> None:
        self.player.pause()
        self.feed.close()

    def showEvent(self, event: QShowEvent) -> None:
        self.feed.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()

    def _report_limit(self) -> None:
        if self.feed.current and self.feed.picture and (why := self.feed.picture.frame.why_stopped):
            self.said.emit(f"Stopped here: {why}.")
