"""The sheet of keyboard shortcuts, generated from the menus."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from PySide6.QtWidgets import QTextBrowser, QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button
from tdsim.ui.widgets.commands import Command, Entry, KeyRow, Menus
from tdsim.ui.widgets.dialogs import Dialog
from tdsim.ui.widgets.keys import IN_CONTROLS, key_name, usable
from tdsim.ui.widgets.layout import STRETCH, column, row

Row = tuple[str, Sequence[str]]  # what is done, and the keys that do it


class HelpSheet(Dialog):
    def __init__(self, menus: Menus, parent: QWidget) -> None:
        super().__init__(parent, "Keyboard shortcuts", 1160, 790)
        sections = {title: list(_rows(entries)) for title, entries in menus.items()}
        sections["Controls"] = [(text, _names(keys)) for text, keys in IN_CONTROLS.items()]
        tables = [_table(title, rows) for title, rows in sections.items() if rows]
        half = len(tables) // 2
        halves = (
            f'<td width="50%">{"".join(part)}</td>' for part in (tables[:half], tables[half:])
        )

        sheet = QTextBrowser()
        sheet.setAccessibleName("Keyboard shortcuts")
        sheet.setHtml(f'<table width="100%" cellspacing="{px(6)}"><tr>{"".join(halves)}</table>')
        close = row(None, STRETCH, Button("Close", self.reject))
        column(self, sheet, close, margin=theme.PADDING)


def _rows(entries: Iterable[Entry]) -> Iterator[Row]:
    for entry in entries:
        if isinstance(entry, KeyRow):
            yield entry.text, [", ".join(entry.keys[:3]) + ("…" if entry.keys[3:] else "")]
        elif isinstance(entry, Command) and entry.keys:
            yield entry.text, _names(entry.keys)


def _names(keys: Iterable[str]) -> list[str]:
    return [key_name(key) for key in usable(keys)]


def _table(title: str, rows: list[Row]) -> str:
    def shown(text: str) -> str:
        return escape(text.replace("&", "").removesuffix("…"))

    def keycap(key: str) -> str:
        """Or the keys , and . would pass for punctuation."""
        accent = theme.palette().accent
        look = f"color: {accent}; background: {theme.faint(accent, 0.12)}"
        return f'<span style="{look}">&nbsp;{escape(key)}&nbsp;</span>'

    lines = "".join(
        f'<tr><td width="54%">{shown(text)}</td><td>{" or ".join(map(keycap, keys))}</td></tr>'
        for text, keys in rows
    )
    return f'<h3>{shown(title)}</h3><table width="100%" cellspacing="{px(3)}">{lines}</table>'
