"""Choosing the state that single-state panels are about."""

from dataclasses import replace

from tdsim.ui.views.parts.view import View


def choose_state(view: View, state: int | None) -> None:
    """By its number in the picture that the view shows; None, as from a stray click, is ignored."""
    if state is not None:
        view.store.edit(replace(view.store.scene, state=view.scene.environment.states[state]))
