"""Buttons that several panels have in their headers."""

from collections.abc import Callable
from functools import partial

from tdsim.ui.state.store import Store
from tdsim.ui.widgets.basics import Button


def arrow_buttons(move: Callable[[int], None], back: str, forward: str) -> list[Button]:
    """With these names. They call `move` with −1 and 1, and repeat while they are held."""
    buttons = []
    for name, icon, offset in ((back, "left", -1), (forward, "right", 1)):
        buttons.append(Button("", partial(move, offset), "quiet", name=name, tip=name))
        buttons[-1].with_icon(icon).setAutoRepeat(True)
    return buttons


def scene_switch(store: Store, field: str, text: str, name: str, tip: str = "") -> Button:
    """It turns that field of the scene on and off."""

    def toggle() -> None:
        store.edit(store.scene.toggled(field))

    return Button(text, toggle, "quiet", name=name, tip=tip or name).checkable()
