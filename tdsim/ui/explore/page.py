"""The Explore tab: a live scene with every control."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from tdsim.model.documents.scene import Scene
from tdsim.ui.explore.layout_strip import LayoutStrip
from tdsim.ui.explore.sidebar import Sidebar
from tdsim.ui.state.mine import Mine
from tdsim.ui.state.store import Store
from tdsim.ui.widgets.exercise import ExerciseCard
from tdsim.ui.workbench.workbench import Workbench


class ExplorePage(Workbench):
    controls_changed = Signal()  # they were hidden or shown

    def __init__(self, scene: Scene, mine: Mine) -> None:
        store = Store(scene)
        self.sidebar = Sidebar(store, mine)
        super().__init__(store, self.sidebar)
        self.strip = LayoutStrip(store)
        self.around_stage.insertWidget(0, self.strip)
        self._exercise = ExerciseCard(lambda: store.edit(replace(store.scene, exercise=None)))
        self.around_stage.insertWidget(0, self._exercise)
        self.controls_hidden = False
        self._show_controls()
        store.changed.connect(self._show_controls)
        self.sidebar.said.connect(self.said)

    @property
    def side_names_learners(self) -> bool:
        return not self.sidebar.isHidden()

    def show_scene(self, scene: Scene) -> None:
        """One step to undo, so that opening something loses nothing."""
        self.player.pause()
        self.store.adopt(scene)

    def toggle_controls(self) -> None:
        self.controls_hidden = not self.controls_hidden
        self._show_controls()

    def set_presenting(self, on: bool) -> None:
        self.controls_hidden &= on
        self._show_controls()

    def finish(self) -> None:
        self.sidebar.finish()
        super().finish()

    def showEvent(self, event: QShowEvent) -> None:
        self.pictures.refresh()

    def _show_controls(self) -> None:
        shown = not (self.controls_hidden or self.store.scene.enlarged)
        exercise = self.store.scene.exercise
        self._exercise.show_task(exercise if shown else None)
        if shown == self.sidebar.isHidden():
            self.sidebar.setVisible(shown)
            self.strip.setVisible(shown)
            self._show_legend()
            self.controls_changed.emit()
