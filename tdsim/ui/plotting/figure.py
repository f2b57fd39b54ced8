"""What a picture of a widget leaves out."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol, runtime_checkable

from PySide6.QtWidgets import QLayout, QWidget

from tdsim.ui.plotting.canvas import Canvas
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.widgets.basics import label


@runtime_checkable
class HasFigure(Protocol):
    def as_figure(self) -> AbstractContextManager[None]:
        """Meanwhile the widget names its curves and settings, and has no controls or hints."""


@contextmanager
def without_readouts(widget: QWidget) -> Iterator[None]:
    """The pointer rests on the very panel that was right-clicked to save it."""
    plots = widget.findChildren(Plot)
    surfaces: list[Canvas | Plot] = [*widget.findChildren(Canvas), *plots]
    places = {surface: surface.hovered for surface in surfaces}
    for surface in places:
        surface.hovered = None
    try:
        with hidden(plot.reset_button for plot in plots):
            yield
    finally:
        for surface, at in places.items():
            surface.hovered = at


@contextmanager
def footnoted(body: QLayout, sentences: Iterable[str]) -> Iterator[None]:
    footnote = label(". ".join(sentences) + ".", "note", wrap=True)
    body.addWidget(footnote)
    footnote.show()
    body.activate()
    try:
        yield
    finally:
        footnote.setParent(None)


@contextmanager
def hidden(widgets: Iterable[QWidget]) -> Iterator[None]:
    shown = [widget for widget in widgets if not widget.isHidden()]
    for widget in shown:
        widget.hide()
    try:
        yield
    finally:
        for widget in shown:
            widget.show()
