"""Choosing the state that single-state panels are about."""

from dataclasses import replace

from tdsim.ui.panels.common.view import View
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.style import follow_theme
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
        self._offered: tuple[str, ...] = ()
        self.chosen.connect(lambda state: choose_state(view, state))
        follow_theme(self, self._fit)

    def redraw(self) -> None:
        scene = self._view.scene
        if scene.environment.states != self._offered:
            self._offered = scene.environment.states
            self.set_options(dict(enumerate(self._offered)))
            self._fit()
        self.show_choice(scene.state_number)

    def _fit(self) -> None:
        longest = width_of(max(self._offered, key=len, default=""), theme.font())
        self.setFixedWidth(round(min(longest + px(50), px(180))))
