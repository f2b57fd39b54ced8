"""Commands as data, so that menus, shortcuts and the help sheet have one source."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from tdsim.ui.widgets.keys import usable

DIGITS = tuple("1234567890")  # the keys that choose an outcome or an answer


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None


@dataclass(frozen=True)
class Submenu:
    """Its commands are asked for each time that it opens."""

    text: str
    commands: Callable[[], "Iterable[Command | Submenu]"]


@dataclass(frozen=True)
class KeyRow:
    """Keys that choose among things on screen. The help sheet lists it; no menu does."""

    text: str
    keys: tuple[str, ...]
    run: Callable[[int], object]


Entry = Command | Submenu | KeyRow | None  # None is a separator
Menus = Mapping[str, Sequence[Entry]]


def install(menus: Menus, bar: QMenuBar, window: QWidget) -> None:
    for title, entries in menus.items():
        menu = bar.addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                _add_submenu(menu, entry)
            elif isinstance(entry, KeyRow):
                for i, key in enumerate(entry.keys):
                    QShortcut(QKeySequence(key), window).activated.connect(partial(entry.run, i))
            else:
                action = _add(menu, entry)
                window.addAction(action)  # shortcuts then work while the bar is hidden
                menu.aboutToShow.connect(partial(_refresh, action, entry))
                # Whether a shortcut applies is asked when it is pressed, so it is never stale.
                menu.aboutToHide.connect(partial(action.setEnabled, True))


def _add_submenu(menu: QMenu, entry: Submenu) -> None:
    submenu = menu.addMenu(entry.text)
    submenu.aboutToShow.connect(lambda: fill(submenu, entry.commands()))


def fill(menu: QMenu, entries: Iterable[Command | Submenu]) -> None:
    for stale in menu.findChildren(QMenu):
        stale.deleteLater()
    menu.clear()
    for entry in entries:
        if isinstance(entry, Submenu):
            _add_submenu(menu, entry)
        else:
            _refresh(_add(menu, entry), entry)
    if menu.isEmpty():
        menu.addAction("None").setEnabled(False)


def _add(menu: QMenu, command: Command) -> QAction:
    action = menu.addAction(command.text)
    keys = dict.fromkeys([*usable(command.keys), *command.keys])  # a menu shows the first
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setCheckable(command.checked is not None)
    action.triggered.connect(lambda: command.enabled() and command.run())
    return action


def _refresh(action: QAction, command: Command) -> None:
    action.setEnabled(command.enabled())
    if command.checked:
        action.setChecked(command.checked())
