"""Keys: those of the controls themselves, and their names on this platform.

Whatever a key does must also be possible on a Mac laptop and on AZERTY. So a key that those lack
comes with another, and is named only here or in a `Command`. Qt reads Ctrl as ⌘ on a Mac.
"""

import re
import sys
from collections.abc import Iterable

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

Keys = tuple[str, ...]

ON_A_MAC = sys.platform == "darwin"

HELP = ("F1", "?", "Ctrl+Shift+K")
PRESENT = ("F5", "Ctrl+Shift+P")
CONTINUE = ("PgDown", "Down")
GO_BACK = ("PgUp", "Up")
TO_FIRST = ("Home", "Ctrl+Left")
TO_LAST = ("End", "Ctrl+Right")
DELETE = ("Del", "Backspace")

IN_CONTROLS: dict[str, Keys] = {
    "Next control": ("Tab",),
    "Previous control": ("Shift+Tab",),
    "Press the button in focus": ("Space", "Return"),
    "Move along a slider or a chart": ("Left", "Right"),
    "To its first value": TO_FIRST,
    "To its last value": TO_LAST,
    "Clear cells, or delete from Mine": DELETE,
}

_NEEDS_FN = re.compile(r"\b(F\d+|Home|End|PgUp|PgDown|Del)$")


def usable(keys: Iterable[str]) -> list[str]:
    """Those worth showing here: a Mac laptop has the others only with fn."""
    return [key for key in keys if not (ON_A_MAC and _NEEDS_FN.search(key))]


def key_name(key: str) -> str:
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def key_names(keys: Iterable[str]) -> str:
    return "  or  ".join(map(key_name, usable(keys)))


def is_one_of(event: QKeyEvent, keys: Iterable[str | Qt.Key]) -> bool:
    modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier  # a Mac's arrows have it
    pressed = QKeySequence(QKeyCombination(modifiers, Qt.Key(event.key())))
    return any(pressed == QKeySequence(key) for key in keys)
