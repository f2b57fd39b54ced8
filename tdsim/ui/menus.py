"""What the menus hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tdsim.model.limits import MAX_LEARNERS
from tdsim.ui.commands import Command, Entry, Menus
from tdsim.ui.controls.environment_card import new_experience
from tdsim.ui.controls.sidebar import add_learner
from tdsim.ui.controls.transport import MOVES, Move
from tdsim.ui.views.update import UpdateView
from tdsim.ui.workbench import Workbench

if TYPE_CHECKING:
    from tdsim.ui.window import Window


def menus_of(window: "Window") -> Menus:
    on = partial(_on_workbench, window)
    run: list[Entry] = [
        on("Play or pause" if move.name == "Play" else move.name, partial(_move, move), move.keys)
        for move in MOVES
    ]
    return {
        "&File": [Command("&Quit", window.close, ("Ctrl+Q",))],
        "&Edit": [
            on("&Undo", Workbench.undo, ("Ctrl+Z",), lambda bench: bench.store.can_undo()),
            on("&Redo", Workbench.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda b: b.store.can_redo()),
            None,
            on("&New experience", lambda bench: new_experience(bench.store), ("N",), _is_sampled),
            on("&Add learner", lambda bench: add_learner(bench.store), ("A",), _has_room),
            on("Choose the next &learner", _choose_next, ("L",)),
        ],
        "&Run": [
            *run,
            on("Back one episode", lambda bench: bench.player.episode_back(), ("Shift+Left",)),
            None,
            on("Faster", lambda bench: bench.player.change_speed(1), ("+", "=")),
            on("Slower", lambda bench: bench.player.change_speed(-1), ("-",)),
            None,
            on("Next update of this step", partial(_inspect, 1), ("]",)),
            on("Previous update of this step", partial(_inspect, -1), ("[",)),
        ],
        "&View": [
            Command("&Dark theme", window.toggle_dark, ("Ctrl+D",), checked=lambda: window.dark),
            None,
            _switch(window, "Logarithmic episode axis", "log_episodes", "X"),
            _switch(window, "Logarithmic error axis", "log_error", "Y"),
        ],
        "&Help": [Command("&Keyboard shortcuts", window.show_help, ("F1", "?"))],
    }


def _on_workbench(
    window: "Window",
    text: str,
    run: Callable[[Workbench], object],
    keys: tuple[str, ...] = (),
    enabled: Callable[[Workbench], bool] = lambda bench: True,
) -> Command:
    """A command for whichever live scene is on show."""
    return Command(
        text,
        lambda: window.workbench and run(window.workbench),
        keys,
        lambda: window.workbench is not None and enabled(window.workbench),
    )


def _switch(window: "Window", text: str, field: str, key: str) -> Command:
    def is_on() -> bool:
        return window.workbench is not None and getattr(window.workbench.store.scene, field)

    def toggle(bench: Workbench) -> None:
        bench.store.edit(bench.store.scene.toggled(field))

    return replace(_on_workbench(window, text, toggle, (key,)), checked=is_on)


def _move(move: Move, bench: Workbench) -> None:
    move.run(bench.player)


def _is_sampled(bench: Workbench) -> bool:
    return bench.store.scene.environment.process is not None


def _has_room(bench: Workbench) -> bool:
    return len(bench.store.scene.learners) < MAX_LEARNERS


def _choose_next(bench: Workbench) -> None:
    scene = bench.store.scene
    later = [number for number in scene.learners if number > scene.chosen]
    bench.store.edit(replace(scene, chosen=min(later or scene.learners)), "choose")


def _inspect(offset: int, bench: Workbench) -> None:
    if isinstance(view := bench.stage.views.get("update"), UpdateView):
        view.inspect(offset)
