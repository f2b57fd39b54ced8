"""Lays out the scene's panels, and hands each of them the picture."""

from itertools import accumulate, pairwise

from PySide6.QtCore import QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from tdsim.model.documents.scene import Scene
from tdsim.ui.panels import views_for
from tdsim.ui.panels.common.view import View
from tdsim.ui.state.picture import Picture
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.curtain import paint_again, paint_later
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.basics import label
from tdsim.ui.workbench.picture_source import PictureSource

_SLOW_MILLISECONDS = 150  # after which an old picture is marked as old


class Stage(QWidget):
    def __init__(self, store: Store, pictures: PictureSource) -> None:
        super().__init__()
        self.views: dict[str, View] = {}  # those on show, by panel
        self._store, self._pictures = store, pictures
        self._made: dict[tuple[str, type[View]], View] = {}
        self._scene: Scene | None = None  # the one that `views` are for
        self._awaited: str | None = None  # the latest picture's environment
        self._arranged: object = None
        self.notice = label(role="veil", wrap=True)
        self.notice.setParent(self)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.hide()
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MILLISECONDS)
        self._slow.timeout.connect(lambda: self._veil("Computing…"))
        self._resume = QTimer(self, singleShot=True, interval=1)
        self._resume.timeout.connect(self._show_picture)
        pictures.changed.connect(self._show_picture)
        pictures.framed.connect(self._paint_ahead)
        self._tidy = QTimer(self, singleShot=True, interval=1)
        self._tidy.timeout.connect(self._drop_hidden_views)
        follow_theme(self, self._arrange)
        theme.changed.connect(self._tidy.start)

    def finish(self) -> None:
        """Show the picture now, with everything at rest."""
        self._show_picture(at_once=True)
        for view in self.views.values():
            view.come_to_rest()
        paint_again(self.window())

    def _paint_ahead(self) -> None:
        self._show_picture(averages_too=False)
        self._paint_now()

    def _show_picture(self, averages_too: bool = True, at_once: bool = False) -> None:
        picture = self._pictures.picture
        if picture and self._pictures.current:
            if not at_once and self._get_ready_for(picture.scene):
                self._resume.start()
                return
            self._slow.stop()
            self.notice.hide()
            scene, earlier, views = picture.scene, self._scene or picture.scene, self.views
            self._choose_views(scene)
            self._arrange()
            rebuilt = views != self.views or earlier.environment.name != scene.environment.name
            moved = earlier.position != scene.position
            self._hand_out(picture, averages_too, hurried=moved and not rebuilt)
            if rebuilt:
                paint_later(self)
        elif self._pictures.problem:
            self._veil(self._pictures.problem)
        elif not self._slow.isActive():
            self._slow.start()

    def _hand_out(self, picture: Picture, averages_too: bool, *, hurried: bool) -> None:
        """If `hurried`, the others go to the screen while the smallest view is still drawing."""
        behind = [
            view
            for view in self.views.values()
            if view.is_behind(picture) and (averages_too or not view.shows_averages)
        ]
        behind.sort(key=lambda view: view.width() * view.height(), reverse=True)
        for view in behind:
            if hurried and view is behind[-1]:
                self._paint_now()
            view.show_picture(picture)

    def _paint_now(self) -> None:
        QApplication.sendPostedEvents(self.window(), QEvent.Type.UpdateRequest)

    def _veil(self, text: str) -> None:
        self._slow.stop()
        self.notice.setText(text)
        self.notice.setGeometry(self.rect())
        self.notice.raise_()
        self.notice.show()

    def _get_ready_for(self, scene: Scene) -> bool:
        """Returns whether to go on in a later turn, as after the sidebar has made new controls."""
        awaited, self._awaited = self._awaited, scene.environment.title
        return awaited not in (None, self._awaited) or self._make_a_view(scene)

    def _make_a_view(self, scene: Scene) -> bool:
        """One that the scene needs, if any is missing. Making several at once would stall."""
        for panel, kind in views_for(scene).items():
            if (panel, kind) not in self._made:
                self._made[panel, kind] = view = kind(self._store, panel, self)
                view.hide()  # or showing the stage would show it, wanted by then or not
                view.ensurePolished()
                return True
        return False

    def _choose_views(self, scene: Scene) -> None:
        while self._make_a_view(scene):
            pass
        if self._scene and self._scene.environment.title != scene.environment.title:
            self._tidy.start()
        self._scene = scene
        self.views = {panel: self._made[panel, kind] for panel, kind in views_for(scene).items()}

    def _drop_hidden_views(self) -> None:
        """They hold megabytes of pixels, and are cheaper to make again than to keep in style."""
        for key, view in list(self._made.items()):
            if view not in self.views.values():
                del self._made[key]
                view.setParent(None)
                view.deleteLater()

    def _arrange(self) -> None:
        """Rows of panels, each as high and wide as its share of the room that they ask for."""
        if not (scene := self._scene):
            return
        rooms = {view: view.room(scene) for view in self.views.values()}
        panels = scene.visible_panels
        if self._arranged == (state := (panels, rooms, self.size(), theme.current().scale)):
            return
        self._arranged = state
        rows = [[self.views[panel] for panel in row] for row in panels]
        heights = _split(self.height(), [max(rooms[view][1] for view in row) for row in rows])
        for row, (top, height) in zip(rows, heights, strict=True):
            widths = _split(self.width(), [rooms[view][0] for view in row])
            for view, (left, width) in zip(row, widths, strict=True):
                view.setGeometry(QRect(left, top, width, height))
        for view in self._made.values():
            if view in rooms:
                view.show()
            else:
                view.put_away()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.setGeometry(self.rect())
        self._arrange()


def _split(length: int, weights: list[float]) -> list[tuple[int, int]]:
    """Starts and lengths in proportion to `weights`, with a gap between neighbours."""
    gap = theme.px(theme.GAP)
    edges = [round((length + gap) * part / sum(weights)) for part in accumulate(weights)]
    return [(start, end - start - gap) for start, end in pairwise([0, *edges])]
