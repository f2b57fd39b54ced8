"""Lays out the scene's panels, and hands each of them the picture."""

from itertools import accumulate, pairwise

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from tdsim.model.documents.scene import Scene
from tdsim.ui.panels import rows_for, views_for
from tdsim.ui.panels.common.view import View
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.basics import label
from tdsim.ui.workbench.picture_source import PictureSource

_SLOW_MILLISECONDS = 150  # after this long, "Computing…" covers an out-of-date picture


class Stage(QWidget):
    def __init__(self, store: Store, pictures: PictureSource) -> None:
        super().__init__()
        self.views: dict[str, View] = {}  # those on show, by panel
        self._store, self._pictures = store, pictures
        self._made: dict[str, View] = {}  # including those that an enlarged panel hides
        self._scene: Scene | None = None  # the one that `views` were chosen for
        self.notice = label(role="veil", wrap=True)
        self.notice.setParent(self)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.hide()
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MILLISECONDS)
        self._slow.timeout.connect(lambda: self._show_notice("Computing…"))
        pictures.changed.connect(self._show_picture)
        follow_theme(self, self._arrange)

    def finish(self) -> None:
        """End the views' animations."""
        for view in self.views.values():
            view.come_to_rest()

    def _show_picture(self) -> None:
        if picture := self._pictures.current:
            self._slow.stop()
            self.notice.hide()
            self._choose_views(picture.scene)
            self._arrange()
            for view in self.views.values():
                if view.is_behind(picture):
                    view.show_picture(picture)
        elif self._pictures.problem:
            self._show_notice(self._pictures.problem)
        elif not self._slow.isActive():
            self._slow.start()

    def _show_notice(self, text: str) -> None:
        self._slow.stop()
        self.notice.setText(text)
        self.notice.setGeometry(self.rect())
        self.notice.raise_()
        self.notice.show()

    def _choose_views(self, scene: Scene) -> None:
        """Keep the views that the scene still needs, make the missing ones, and delete the rest."""
        kinds = views_for(scene)
        for panel, view in list(self._made.items()):
            if type(view) is not kinds.get(panel):
                view.put_away()
                if panel in kinds or not any(panel in row for row in scene.panels):
                    self._made.pop(panel).deleteLater()
        for panel, kind in kinds.items():
            if panel not in self._made:
                self._made[panel] = kind(self._store, panel, self)
        self._scene, self.views = scene, {panel: self._made[panel] for panel in kinds}

    def _arrange(self) -> None:
        """Rows of panels, each as high and wide as its share of the room that they ask for."""
        if not (scene := self._scene):
            return
        rooms = {view: view.room(scene) for view in self.views.values()}
        rows = [[self.views[panel] for panel in row] for row in rows_for(scene)]
        heights = _split(self.height(), [max(rooms[view][1] for view in row) for row in rows])
        for row, (top, height) in zip(rows, heights, strict=True):
            widths = _split(self.width(), [rooms[view][0] for view in row])
            for view, (left, width) in zip(row, widths, strict=True):
                view.setGeometry(QRect(left, top, width, height))
                view.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.setGeometry(self.rect())
        self._arrange()


def _split(length: int, weights: list[float]) -> list[tuple[int, int]]:
    """Starts and lengths in proportion to `weights`, with a gap between neighbours."""
    gap = theme.px(theme.GAP)
    edges = [round((length + gap) * part / sum(weights)) for part in accumulate(weights)]
    return [(start, end - start - gap) for start, end in pairwise([0, *edges])]
