"""A box takes its text on Enter or when it loses the focus, and a shortcut does neither."""

from PySide6.QtWidgets import QLineEdit, QWidget


def finish_typing(window: QWidget) -> bool:
    """Enter what is being typed. Whether the box, if there is one, has let go of that text."""
    box = window.focusWidget()
    if not isinstance(box, QLineEdit):
        return True
    box.editingFinished.emit()
    return not box.property("refused")
