"""The row of views to choose from, with the task and the switches for steering and the truth."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tdsim.files.glossary import terms_named
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.algorithm import CONTROL
from tdsim.ui.explore.layouts import LAYOUTS
from tdsim.ui.state.store import Store
from tdsim.ui.widgets.basics import Button, Caption, label, show_text
from tdsim.ui.widgets.choice_bar import ChoiceBar
from tdsim.ui.widgets.layout import column, row
from tdsim.ui.widgets.tooltips import explained


class LayoutStrip(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._arranged: object = None
        self._truth = self._switch("Hide truth", "truth_hidden", "Keep the true values back (T)")
        self._steer = self._switch("Steer", "steering", "Choose what happens next yourself (S)")
        self._task = Caption(Qt.AlignmentFlag.AlignCenter)
        self._task_line, self._task_has_a_line = label(wrap=True), False
        self._views = ChoiceBar("View", {layout: layout.title for layout in LAYOUTS}, self._task)
        self._views.chosen.connect(lambda layout: store.edit(layout.applied(store.scene)))
        for layout, button in self._views.buttons.items():
            terms = terms_named(layout.title, layout.title.lower())
            button.setToolTip(explained(layout.tip, terms))
        buttons = row(None, (self._views, 1), self._truth, self._steer, gap=2)
        column(self, self._task_line, buttons, gap=4)
        store.changed.connect(self._show_scene)
        self._show_scene()

    def give_task_a_line(self) -> None:
        """For a newcomer. Beside the views it takes no height, but a narrow window has no room."""
        self._task_has_a_line = True
        self._show_scene()

    def _switch(self, text: str, field: str, tip: str) -> Button:
        def toggle() -> None:
            self._store.edit(self._store.scene.toggled(field))

        return Button(text, toggle, "pill", tip=tip).checkable()

    def _show_scene(self) -> None:
        scene = self._store.scene
        if (state := (scene.environment, scene.learners, scene.panels)) != self._arranged:
            self._arranged = state
            offered = [layout for layout in LAYOUTS if layout.applies(scene)]
            self._views.offer(offered, next((each for each in offered if each.is_on(scene)), None))
        wordings = ("",) if scene.exercise else _task_of(scene)
        show_text(self._task_line, wordings[0] if self._task_has_a_line else "")
        self._task.set_text(*(() if self._task_has_a_line else wordings), "")
        for button, on in ((self._truth, scene.truth_hidden), (self._steer, scene.steering)):
            button.setVisible(scene.environment.process is not None)
            button.setChecked(on)


def _task_of(scene: Scene) -> tuple[str, ...]:
    """Its wordings, from long to short."""
    if scene.task == CONTROL:
        return (
            "The task: learn which action in each state leads to the most reward.",
            "The task: learn the best actions.",
        )
    if scene.environment.is_off_policy:
        return (
            "The task: learn what each state is worth under one policy, from another’s episodes.",
            "The task: learn one policy’s values from another.",
        )
    return (
        "The task: learn from episodes what each state is worth, in reward still to come.",
        "The task: learn what each state is worth.",
        "Learn each state’s worth",
    )
