"""The row of views to choose from, with the switches for steering and for the truth."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tdsim.ui.controls.basics import Button
from tdsim.ui.controls.layout import STRETCH, row
from tdsim.ui.layouts import LAYOUTS, Layout
from tdsim.ui.store import Store


class LayoutStrip(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._layouts = {
            layout: Button(
                layout.title, partial(self._use, layout), "pill", tip=layout.tip
            ).checkable()
            for layout in LAYOUTS
        }
        self._truth = self._switch("Hide truth", "truth_hidden", "Keep the true values back (T)")
        self._steer = self._switch("Steer", "steering", "Choose each next outcome yourself (S)")
        row(self, *self._layouts.values(), STRETCH, self._truth, self._steer, gap=2)
        self.setMinimumWidth(1)
        store.changed.connect(self._show_scene)
        self._show_scene()

    def _switch(self, text: str, field: str, tip: str) -> Button:
        def toggle() -> None:
            self._store.edit(self._store.scene.toggled(field))

        return Button(text, toggle, "pill", tip=tip).checkable()

    def _use(self, layout: Layout) -> None:
        self._store.edit(layout.applied(self._store.scene))
        self._show_scene()  # a second click changes no scene, but has unchecked the button

    def _show_scene(self) -> None:
        scene = self._store.scene
        for layout, button in self._layouts.items():
            button.setVisible(layout.applies(scene))
            button.setChecked(layout.is_on(scene))
        for button, on in ((self._truth, scene.truth_hidden), (self._steer, scene.steering)):
            button.setVisible(scene.environment.process is not None)
            button.setChecked(on)
