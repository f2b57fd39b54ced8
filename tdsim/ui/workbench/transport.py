"""The bar that moves through time: buttons, timeline and speed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT
from tdsim.ui.theme.style import follow_theme, with_role
from tdsim.ui.widgets.basics import Button, Caption, Menu
from tdsim.ui.widgets.keys import key_names
from tdsim.ui.widgets.layout import Item, row
from tdsim.ui.widgets.slider import Slider
from tdsim.ui.workbench.picture_source import PictureSource
from tdsim.ui.workbench.player import SPEEDS, Player

_WIDTH_FOR_LABELS = 1120
_SHORT_RUN = 20  # episodes; in such a run the timeline also stops inside them
_STOPS_IN_AN_EPISODE = 40


class Move(NamedTuple):
    name: str
    run: Callable[[Player], None]
    keys: tuple[str, ...]
    icon: str
    tip: str
    in_menu: str = ""  # if not its name


_PLAY = Move("Play", Player.toggle, ("Space", "P"), "play", "Play or pause", "Play or pause")
MOVES = (
    Move("Reset", Player.reset, ("Home", "R"), "reset", "Go back to before the first episode"),
    Move("Back", Player.back, ("Left", ","), "back", "Go back one step"),
    _PLAY,
    Move("Step", Player.step, ("Right",), "step", "Take one step"),
    Move("Episode", Player.episode, ("Shift+Right", "E"), "episode", "Finish this episode"),
    Move("+100", Player.hundred, ("H",), "", "Learn from 100 more episodes"),
)


class TransportBar(QFrame):
    def __init__(self, store: Store, pictures: PictureSource, player: Player) -> None:
        super().__init__()
        self._store, self._pictures, self._player = store, pictures, player
        self._compact = False
        self.buttons = {
            move: Button(
                move.name,
                partial(move.run, player),
                "primary" if move is _PLAY else "",
                tip=f"{move.tip} ({key_names(move.keys)})",
            ).with_icon(move.icon)
            for move in MOVES
        }
        self.timeline = Slider("Timeline")
        self.timeline.valueChanged.connect(self._scrub)
        self._episode_caption = Caption(LEFT, theme.BODY - 1)
        self._speed = Menu("Speed", {i: speed.label for i, speed in enumerate(SPEEDS)}).fitted()
        self._speed.setToolTip("Speed of play")
        self._speed.chosen.connect(player.set_speed)
        items: tuple[Item, ...] = (
            *self.buttons.values(),
            (self.timeline, 1),
            self._episode_caption,
            self._speed,
        )
        row(with_role(self, "footer"), *items, gap=7, margin=(theme.PADDING, 9))

        follow_theme(self, self._restyle)
        pictures.changed.connect(self._show_position)
        player.changed.connect(self._show_player)

    def _restyle(self) -> None:
        """Where words would crowd out the timeline, buttons keep only their icons."""
        self._compact = self.width() < theme.px(_WIDTH_FOR_LABELS)
        for move, button in self.buttons.items():
            button.setText("" if self._compact and move.icon else move.name)
        self.buttons[_PLAY].setFixedWidth(theme.px(56 if self._compact else 104))
        self._episode_caption.setFixedWidth(theme.px(158))
        self._show_player()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    @property
    def _stops(self) -> int:
        return _STOPS_IN_AN_EPISODE if self._store.scene.horizon <= _SHORT_RUN else 1

    def _scrub(self, value: int) -> None:
        episodes, part = divmod(value, self._stops)
        steps, picture = 0, self._pictures.picture
        if part and picture and episodes < (tape := picture.frame.tape).episodes:
            steps = round((len(tape.rows_of(episodes)) - 1) * part / self._stops)
        self._player.go_to(episodes, steps)

    def _show_position(self) -> None:
        if not (picture := self._pictures.current):
            return
        frame = picture.frame
        scene, stops = frame.scene, self._stops
        episodes, steps = scene.position
        count = f"{episodes + (steps > 0):,} of {scene.horizon:,}"
        if not self.timeline.isSliderDown():
            # In control, the episode goes on while the chosen learner waits for a slower one.
            place = episodes * stops + steps * stops // max(frame.episode.steps, steps + 1)
            self.timeline.show_value(place, scene.horizon * stops)
            self.timeline.setSingleStep(stops)
        self.timeline.set_spoken(f"episode {count}" + (f", step {steps:,}" if steps else ""))
        self._episode_caption.set_text(f"episode {count}", count, f"{episodes + (steps > 0):,}")

    def _show_player(self) -> None:
        name, icon = ("Pause", "pause") if self._player.playing else (_PLAY.name, _PLAY.icon)
        button = self.buttons[_PLAY].with_icon(icon)
        button.setText("" if self._compact else name)
        button.setAccessibleName(name)
        self._speed.show_choice(SPEEDS.index(self._player.speed))
