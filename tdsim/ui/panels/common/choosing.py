"""Choosing the state that single-state panels are about."""

from dataclasses import replace

from tdsim.ui.panels.common.view import View
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Menu


def choose_state(view: View, state: int | None) -> None:
    """By its number in the picture that the view shows; None, as from a stray click, is ignored."""
    if state is not None:
        name = view.scene.environment.states[state]
        view.store.edit(replace(view.store.scene, state=name), "choose state")


class StateMenu(Menu):
    def __init__(self, view: View, name: str) -> None:
        super().__init__(name)
        self._view = view
        self.chosen.connect(lambda state: choose_state(view, state))

    def redraw(self) -> None:
        scene = self._view.scene
        self.show_options(dict(enumerate(scene.environment.states)), scene.state_number)
        longest = width_of(max(scene.environment.states, key=len), theme.font())
        self.setFixedWidth(round(min(longest + px(50), px(180))))
