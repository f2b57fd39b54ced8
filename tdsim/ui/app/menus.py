"""What the menus hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication

from tdsim.ui.app import actions
from tdsim.ui.app.header import Tab
from tdsim.ui.app.help_sheet import HelpSheet
from tdsim.ui.app.reference import Manual
from tdsim.ui.controls.code_row import add_own_learner, ask_code
from tdsim.ui.controls.environment_card import new_experience
from tdsim.ui.controls.learner_card import add_learner
from tdsim.ui.explore import layouts
from tdsim.ui.panels import PANELS
from tdsim.ui.panels.common.motion import is_animated, toggle_animation
from tdsim.ui.state.undo import Undoable
from tdsim.ui.widgets.commands import DIGITS, Command, Entry, KeyRow, Menus, Submenu
from tdsim.ui.widgets.keys import CONTINUE, GO_BACK, HELP, PRESENT
from tdsim.ui.workbench.transport import MOVES
from tdsim.ui.workbench.workbench import Workbench

if TYPE_CHECKING:
    from tdsim.ui.app.window import Window

_TAB_KEYS = {Tab.EXPLORE: "Ctrl+R", Tab.STUDY: "Ctrl+T", Tab.LESSONS: "Ctrl+L"}


def menus_of(window: "Window") -> Menus:
    builder = _MenuBuilder(window)
    return {
        "&File": builder.file(),
        "&Edit": builder.edit(),
        "&Run": builder.run(),
        "&View": builder.view(),
        "&Teach": builder.teach(),
        "&Help": [
            Command("&Manual", lambda: Manual(window).open()),
            Command("&Glossary", window.explain),
            Command("&Keyboard shortcuts", lambda: HelpSheet(window.menus, window).open(), HELP),
        ],
    }


class _MenuBuilder:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def file(self) -> list[Entry]:
        window = self._window
        documents, exporter = window.documents, window.exporter

        def on_document(text: str, run: Callable[[Any], None], key: str) -> Command:
            save = partial(actions.save, window, run)
            return Command(text, save, (key,), lambda: actions.document(window) is not None)

        def panel_menus() -> Iterator[Submenu]:
            for panel in window.panels():
                yield Submenu(panel.title, partial(exporter.commands_for, panel))

        return [
            Command("&Open…", documents.ask_open, ("Ctrl+O",)),
            Command("&Mine…", window.mine.list_asked.emit, ("Ctrl+Shift+O",)),
            Submenu("Open an e&xercise", documents.exercises),
            Submenu("Open &recent", documents.recent),
            on_document("&Save", documents.save, "Ctrl+S"),
            on_document("Save &as…", documents.ask_save, "Ctrl+Shift+S"),
            None,
            Command("&Copy the window", partial(exporter.copy, window), ("Ctrl+Shift+C",)),
            Command("Window as P&NG…", partial(exporter.ask_picture, window, ".png"), ("Ctrl+E",)),
            Command("Window as P&DF…", partial(exporter.ask_picture, window, ".pdf")),
            Submenu("Export a &panel", panel_menus),
            self._for_workbench("Update &log as CSV…", exporter.ask_log),
            self._for_workbench("Record playback as &GIF…", exporter.ask_gif),
            None,
            Command("&Quit", window.close, ("Ctrl+Q",)),
        ]

    def edit(self) -> list[Entry]:
        window = self._window

        def undoable() -> Any:
            return window.study if window.tab == Tab.STUDY else actions.unlocked(window)

        def in_history(
            text: str, move: Callable[[Any], None], can_move: Callable[[Any], bool], *keys: str
        ) -> Command:
            def run(page: Any) -> None:
                if isinstance(page, Workbench):
                    page.player.pause()
                move(page.store)

            return _command_for(undoable, text, run, keys, lambda page: can_move(page.store))

        def in_explore(
            text: str, run: Callable[[], object], enabled: Callable[[], bool] = lambda: True
        ) -> Command:
            def show_and_run() -> None:
                window.show_tab(Tab.EXPLORE)
                run()

            return Command(text, show_and_run, enabled=enabled)

        def can_add_learner() -> bool:
            return actions.can_add_learner(window.explore)

        sidebar, add_own = window.explore.sidebar, partial(add_own_learner, window.explore.store)
        return [
            in_history("&Undo", Undoable.undo, Undoable.can_undo, "Ctrl+Z"),
            in_history("&Redo", Undoable.redo, Undoable.can_redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            None,
            self._for_workbench(
                "&New experience",
                lambda bench: new_experience(bench.store),
                ("N",),
                actions.is_sampled,
            ),
            self._for_workbench(
                "&Add learner",
                lambda bench: add_learner(bench.store),
                ("A",),
                actions.can_add_learner,
            ),
            self._for_workbench("Choose the next &learner", actions.choose_next, ("L",)),
            None,
            in_explore("Type &episodes", partial(sidebar.bring, "episodes")),
            in_explore("Edit a &process", partial(sidebar.bring, "process")),
            in_explore("Paint a &grid", partial(sidebar.bring, "grid")),
            in_explore("Use a G&ymnasium environment…", partial(sidebar.bring, "gym")),
            None,
            in_explore("&Check my algorithm…", partial(ask_code, window, add_own), can_add_learner),
            *(
                in_explore(title, partial(actions.ask_template, window, shape), can_add_learner)
                for shape, title in (
                    ("learn", "&Start my algorithm from the template…"),
                    ("update", "Start mine as a single update…"),
                    ("train", "Start mine as a whole loop…"),
                )
            ),
        ]

    def run(self) -> list[Entry]:
        def moving(text: str, move: Callable[[Any], None], keys: tuple[str, ...]) -> Command:
            return self._for_workbench(text, lambda b: move(b.player), keys, lambda b: b.can_play)

        return [
            *(moving(move.in_menu or move.name, move.run, move.keys) for move in MOVES),
            moving("Back one episode", lambda player: player.episode_back(), ("Shift+Left",)),
            None,
            moving("Faster", lambda player: player.change_speed(1), ("+", "=")),
            moving("Slower", lambda player: player.change_speed(-1), ("-",)),
            None,
            self._for_workbench(
                "Next update of this step", partial(actions.inspect, 1), ("]", "U")
            ),
            self._for_workbench(
                "Previous update of this step", partial(actions.inspect, -1), ("[", "Shift+U")
            ),
            None,
            self._switch("Steer the episodes", "steering", "S", actions.is_sampled),
            KeyRow(
                "Choose an outcome or a prediction", DIGITS, partial(actions.choose, self._window)
            ),
        ]

    def view(self) -> list[Entry]:
        window, look = self._window, self._window.look

        def panel_switches() -> Iterator[Command]:
            if bench := actions.unlocked(window):
                store, scene = bench.store, bench.store.scene
                for name, panel in PANELS.items():
                    if panel.applies(scene):
                        toggle = partial(store.edit, layouts.with_panel_toggled(scene, name))
                        yield Command(panel.title, toggle, checked=partial(scene.shows, name))

        def tab(number: int, name: Tab) -> Command:
            return Command(
                name, partial(window.show_tab, name), (f"Ctrl+{number}", _TAB_KEYS[name])
            )

        return [
            *(tab(number, name) for number, name in enumerate(Tab, start=1)),
            None,
            self._for_workbench(
                "Next &view", lambda b: b.store.edit(layouts.next_layout(b.store.scene)), ("V",)
            ),
            Submenu("&Panels", panel_switches),
            _command_for(
                lambda: window.workbench,
                "&Enlarge each panel in turn",
                actions.enlarge_next,
                ("Z",),
            ),
            self._switch("Hide the &truth", "truth_hidden", "T"),
            self._switch("Logarithmic episode axis", "log_episodes", "X"),
            self._switch("Logarithmic error axis", "log_error", "Y"),
            None,
            Command("&Animate each step", toggle_animation, checked=is_animated),
            Command(
                "&Dark theme",
                look.toggle_dark,
                ("Ctrl+D",),
                lambda: not look.presenting,
                lambda: look.dark,
            ),
        ]

    def teach(self) -> list[Entry]:
        window, look = self._window, self._window.look

        def displays() -> Iterator[Command]:
            for screen in QGuiApplication.screens():
                size = "{} × {}".format(*screen.size().toTuple())
                yield Command(
                    f"{screen.name() or 'Display'}, {size}", partial(look.present, screen)
                )

        def presenting() -> bool:
            return look.presenting

        def in_lesson(text: str, run: Callable[[Any], object], *keys: str) -> Command:
            return _command_for(lambda: window.pages, text, run, keys)

        return [
            Command("&Present", look.toggle_presenting, PRESENT, checked=presenting),
            Submenu("Present &on", displays),
            Command("&Larger", partial(look.change_zoom, 1), ("Ctrl++", "Ctrl+="), presenting),
            Command("&Smaller", partial(look.change_zoom, -1), ("Ctrl+-",), presenting),
            Command(
                "Hide or show the &controls",
                window.explore.toggle_controls,
                ("C",),
                lambda: window.tab == Tab.EXPLORE,
            ),
            Command(
                "Close a message, shrink the panel, or stop presenting",
                partial(actions.escape, window),
                ("Esc",),
            ),
            Command("&Blank the screen", window.blank.toggle, ("B", ".")),
            None,
            self._for_workbench("Pin the c&urves", Workbench.pin_curves, ("K",)),
            self._for_workbench(
                "U&npin the curves",
                Workbench.unpin_curves,
                ("Shift+K",),
                lambda b: bool(b.store.pins),
            ),
            *window.pointer_tools.commands(),
            None,
            Command(
                "Clicker: continue, or Step",
                partial(actions.press_clicker, window, True),
                CONTINUE,
            ),
            Command("Clicker: go back", partial(actions.press_clicker, window, False), GO_BACK),
            in_lesson(
                "Skip to the next page", lambda reader: reader.skip(), "Ctrl+PgDown", "Ctrl+Down"
            ),
            in_lesson("Open this page in Explore", lambda reader: reader.open_in_explore(), "O"),
            in_lesson("Go to a page or a slide…", lambda reader: reader.show_overview(), "G"),
            None,
            Command(
                "&Add to my lecture…",
                partial(actions.add_to_lecture, window),
                ("Ctrl+U",),
                lambda: window.tab == Tab.STUDY or window.workbench is not None,
            ),
        ]

    def _for_workbench(
        self,
        text: str,
        run: Callable[[Workbench], object],
        keys: tuple[str, ...] = (),
        enabled: Callable[[Workbench], bool] = lambda bench: True,
    ) -> Command:
        """A command for the workbench on show, unless a lesson has locked it."""
        return _command_for(lambda: actions.unlocked(self._window), text, run, keys, enabled)

    def _switch(
        self,
        text: str,
        field: str,
        key: str,
        enabled: Callable[[Workbench], bool] = lambda bench: True,
    ) -> Command:
        def is_on() -> bool:
            bench = self._window.workbench
            return bench is not None and getattr(bench.store.scene, field)

        def toggle(bench: Workbench) -> None:
            bench.store.edit(bench.store.scene.toggled(field))

        return replace(self._for_workbench(text, toggle, (key,), enabled), checked=is_on)


def _command_for(
    subject: Callable[[], Any],
    text: str,
    run: Callable[[Any], object],
    keys: tuple[str, ...],
    enabled: Callable[[Any], bool] = lambda subject: True,
) -> Command:
    """A command that is disabled while `subject` gives None."""
    return Command(
        text, lambda: run(subject()), keys, lambda: subject() is not None and enabled(subject())
    )
