"""Lets the class choose what happens next."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from tdsim.engine.analysis.steering import Crossroads, Option, crossroads
from tdsim.model.notation.direction import in_order_written
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.style import with_role
from tdsim.ui.widgets.basics import Button, Menu, label
from tdsim.ui.widgets.commands import DIGITS
from tdsim.ui.widgets.layout import STRETCH, row
from tdsim.ui.workbench.picture_source import PictureSource

_MOST_LISTED = 200


def _percent(option: Option) -> str:
    """An action's is often as small as ε / 4, and gets the digits to show it."""
    chance = option.probability
    return f"{100 * chance:.3g}%" if option.steered.actions else f"{chance:.0%}"


class SteeringBar(QFrame):
    """A button for each outcome or action; a menu where they do not fit. Digits choose too."""

    steered = Signal()

    def __init__(self, store: Store, pictures: PictureSource) -> None:
        super().__init__()
        self._store, self._pictures = store, pictures
        self._choices = Crossroads("", [])
        self._prompt = label()
        self._buttons = [
            Button("", partial(self.choose, i), name=f"Outcome {key}")
            for i, key in enumerate(DIGITS)
        ]
        self._menu = Menu("Next outcome")
        self._menu.setPlaceholderText("Choose, or press a digit…")
        self._menu.activated.connect(self.choose)
        self._forget = Button("Forget steering", self._forget_all, "link")
        self._forget.setToolTip("Put the sampled episodes back")
        items = (self._prompt, *self._buttons, self._menu)
        row(
            with_role(self, "card"), *items, STRETCH, self._forget, gap=6, margin=(theme.PADDING, 5)
        )
        self.setMinimumWidth(1)
        self.hide()

    def choose(self, index: int) -> None:
        self.steered.emit()
        self._pictures.settle()
        if index < len(self._choices.options):
            self._store.edit(self._choices.options[index].taken(self._store.scene))

    def _forget_all(self) -> None:
        scene = self._store.scene
        self._store.edit(replace(scene.at(scene.position.episodes), steered=()))

    def show_choices(self) -> None:
        if not (picture := self._pictures.current):
            return
        scene = picture.scene
        self.setVisible(scene.steering)
        if not scene.steering:
            self._choices = Crossroads("", [])
            return
        self._choices = crossroads(picture.frame)
        self._forget.setEnabled(bool(scene.steered))
        self._lay_out()

    def _lay_out(self) -> None:
        options, font = self._choices.options[:_MOST_LISTED], theme.font()
        self._prompt.setText(self._choices.prompt)
        keys = [*(f"[{key}] " for key in DIGITS), *[""] * _MOST_LISTED]
        texts = [
            in_order_written(f"{k}{o.label}  {_percent(o)}")
            for k, o in zip(keys, options, strict=False)
        ]
        needed = sum(width_of(text, font) + theme.px(36) for text in [self._choices.prompt, *texts])
        fits = len(texts) <= len(DIGITS) and needed < self.width() - self._forget.sizeHint().width()
        for i, button in enumerate(self._buttons):
            button.setVisible(fits and i < len(texts))
            if i < len(texts):
                button.setText(texts[i].replace("&", "&&"))
        self._menu.setVisible(not fits)
        self._menu.setMinimumWidth(theme.px(300))
        self._menu.show_options({} if fits else dict(enumerate(texts)), None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
