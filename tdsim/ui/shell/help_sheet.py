"""The sheet of keyboard shortcuts, generated from the menus."""

from collections.abc import Iterable, Iterator
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QWidget

from tdsim.ui.controls.layout import column
from tdsim.ui.drawing import theme
from tdsim.ui.shell.commands import Command, Entry, KeyRow, Menus, key_names

_IN_CONTROLS = (
    ("Next or previous control", "Tab  or  Shift+Tab"),
    ("Move the slider in focus", "Arrow keys, Home, End"),
    ("Press the button in focus", "Space  or  Enter"),
)


class HelpSheet(QDialog):
    def __init__(self, menus: Menus, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sections = {title: list(_rows(entries)) for title, entries in menus.items()}
        sections["Controls"] = list(_IN_CONTROLS)
        tables = [_table(title, rows) for title, rows in sections.items() if rows]
        half = len(tables) // 2
        halves = "".join(f"<td>{''.join(part)}</td>" for part in (tables[:half], tables[half:]))

        self.sheet = QTextBrowser()
        self.sheet.setAccessibleName("Keyboard shortcuts")
        self.sheet.setHtml(f'<table width="100%" cellspacing="{theme.px(8)}"><tr>{halves}</table>')
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column(self, self.sheet, buttons, margin=theme.PADDING)
        self.resize(theme.px(1060), theme.px(800))


def _rows(entries: Iterable[Entry]) -> Iterator[tuple[str, str]]:
    for entry in entries:
        if isinstance(entry, KeyRow):
            yield entry.text, ", ".join(entry.keys[:3]) + "…"
        elif isinstance(entry, Command) and entry.keys:
            yield entry.text, key_names(entry.keys)


def _table(title: str, rows: list[tuple[str, str]]) -> str:
    def shown(text: str) -> str:
        return escape(text.replace("&", "").removesuffix("…"))

    accent = f'style="color: {theme.palette().accent}"'
    lines = "".join(
        f'<tr><td width="56%">{shown(text)}</td><td {accent}>{escape(keys)}</td></tr>'
        for text, keys in rows
    )
    return f'<h3>{shown(title)}</h3><table width="100%" cellpadding="2">{lines}</table>'
