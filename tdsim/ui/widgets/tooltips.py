"""Tooltips. Their text is escaped, since Qt would otherwise guess whether it is markup."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QToolTip, QWidget

from tdsim.files.glossary import Term
from tdsim.model.notation.direction import in_order_written


def tooltip(text: str) -> str:
    return f"<p>{escape(in_order_written(text))}</p>"


def explained(text: str, terms: Iterable[Term]) -> str:
    """A tooltip, followed by what the glossary says of these terms."""
    entries = (
        f"<p><b>{escape(term.title)}</b>: {escape(term.meaning)} (Lesson {term.lesson})</p>"
        for term in terms
    )
    return tooltip(text) + "".join(entries)


def complain(widget: QWidget, message: str) -> None:
    """Say beside a control why it refused something."""
    QToolTip.showText(widget.mapToGlobal(QPoint(0, widget.height())), tooltip(message), widget)
