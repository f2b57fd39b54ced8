"""Lets the states of a user's own process be dragged."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from tdsim.model.processes.drawings import Arranged
from tdsim.ui.panels.common.view import View
from tdsim.ui.panels.graph.layout import Layout, held_within


class Arranging(QObject):
    """While a state is held, only `layout` changes. Letting go edits the scene."""

    def __init__(
        self, view: View, arrangeable: Callable[[], tuple[Layout, tuple[str, ...]] | None]
    ) -> None:
        """`arrangeable` gives the graph on show and its nodes' names, if they may be moved."""
        super().__init__(view)
        self.layout: Layout | None = None
        self._view, self._arrangeable = view, arrangeable
        self._held: tuple[Layout, int, complex] | None = None  # from what, which node, and where
        view.surface.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not self._view.has_picture:
            return False
        at = complex(event.position().x(), event.position().y())
        if event.type() == QEvent.Type.MouseButtonPress:
            graph = self._arrangeable() if event.button() == Qt.MouseButton.LeftButton else None
            node = graph[0].node_at(event.position()) if graph else None
            self._held = (graph[0], node, at) if graph and node is not None else None
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._let_go()
        elif self._held:
            layout, node, start = self._held
            if self.layout or abs(at - start) >= QApplication.startDragDistance():
                box = layout.nodes[node]
                moved = held_within(
                    box._replace(centre=box.centre + at - start), layout.bounds.size
                )
                self.layout = replace(layout, nodes={**layout.nodes, node: moved})
        return False

    def _let_go(self) -> None:
        held, self._held, layout, self.layout = self._held, None, self.layout, None
        if held and layout and (graph := self._arrangeable()):
            size, store = layout.bounds.size, self._view.store
            places = {
                graph[1][node]: (
                    round(box.centre.real / size.real, 3),
                    round(box.centre.imag / size.imag, 3),
                )
                for node, box in layout.nodes.items()
            }
            environment = replace(store.scene.environment, drawing=Arranged(places))
            store.edit(replace(store.scene, environment=environment))
        self._view.surface.update()
