"""Makes Tab follow the screen, although controls are made and deleted as the scene changes."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget


def move_focus(window: QWidget, forwards: bool) -> bool:
    stops = list(_tab_stops(window))
    if not stops:
        return False
    now = window.focusWidget()
    index = stops.index(now) if now in stops else -int(forwards)
    target = stops[(index + (1 if forwards else -1)) % len(stops)]
    target.setFocus(Qt.FocusReason.TabFocusReason)
    for area in window.findChildren(QScrollArea):
        if area.isAncestorOf(target):
            area.ensureWidgetVisible(target)
    return True


def _tab_stops(parent: QWidget) -> Iterator[QWidget]:
    children = [
        child
        for child in parent.children()
        if isinstance(child, QWidget)
        and child.isVisible()
        and child.isEnabled()
        and not child.isWindow()
    ]
    for child in _in_reading_order(children):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy():
            yield child
        else:
            yield from _tab_stops(child)


def _in_reading_order(widgets: list[QWidget]) -> Iterator[QWidget]:
    remaining = sorted(widgets, key=QWidget.y)
    while remaining:
        first = remaining[0].geometry()
        line = [widget for widget in remaining if widget.y() <= first.center().y()] or remaining[:1]
        yield from sorted(line, key=QWidget.x)
        remaining = remaining[len(line) :]
