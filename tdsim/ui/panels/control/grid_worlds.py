"""Each learner's grid: its action values, greedy arrows and path, and its agent."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.choices import GreedyPath
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.control.worlds import outcomes_of
from tdsim.model.documents.scene import Scene
from tdsim.model.processes.environment import counted
from tdsim.model.processes.grid import Cell, Grid
from tdsim.ui.panels.common.motion import StepMotion
from tdsim.ui.panels.control.action_map import ActionMap
from tdsim.ui.panels.control.worlds import WorldsView
from tdsim.ui.panels.grid.board import Board, wind_room
from tdsim.ui.panels.grid.cells import grid_of
from tdsim.ui.plotting.charting import first_fitting, write
from tdsim.ui.state.picture import Picture
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_disc
from tdsim.ui.theme.theme import px

_TRAIL = 6  # steps


class GridWorldsView(WorldsView):
    keeps_shape = True
    parts = ("agent", "arrows", "path")

    def build(self) -> None:
        self._motion = StepMotion(self)
        self._motion.changed.connect(self.surface.update)
        self._steps: dict[int, int] = {}  # that each learner has taken in its run
        self._gliding: set[int] = set()

    def show_picture(self, picture: Picture) -> None:
        tracks = picture.frame.tracks.items()
        steps = {n: track.tape.steps_before(track.number) + track.step for n, track in tracks}
        if steps != self._steps:
            self._gliding = {n for n in steps if steps[n] - 1 == self._steps.get(n)}
            self._motion.moved(int(bool(self._gliding)))
        self._steps = steps
        super().show_picture(picture)

    def come_to_rest(self) -> None:
        self._motion.finish()

    @classmethod
    def room(cls, scene: Scene) -> tuple[float, float]:
        grid = grid_of(scene.environment)
        return 1.7, 0.92 if grid.columns >= 3 * grid.rows and len(scene.learners) == 2 else 1.25

    @property
    def _grid(self) -> Grid:
        return grid_of(self.scene.environment)

    def aspect_ratio(self) -> float:
        return self._grid.columns / self._grid.rows

    def _map_of(self, number: int) -> ActionMap:
        environment, boxes = self.scene.environment, self.worlds()

        def make() -> dict[int, ActionMap]:
            rooms = {n: box.adjusted(0, 0, 0, -wind_room(self._grid)) for n, box in boxes.items()}
            return {n: ActionMap(environment, room) for n, room in rooms.items()}

        return self.kept_layout((environment, boxes), make)[number]

    def _path_of(self, number: int) -> GreedyPath | None:
        """The greedy path. None if the grid has no start, or while the start's actions tie."""
        path, actions = self.prepared.paths[number], self.scene.environment.require_actions("")
        if path is None or self._grid.start is None:
            return None
        own = actions.pairs_of(actions.state_of_pair[path.pairs[0]])
        values = self.prepared.tracks[number].action_values[own]
        return None if path.loops and values.min() == values.max() else path

    def verdict(self, number: int) -> tuple[str, ...]:
        if self.hides("path"):
            return ()
        if not (path := self._path_of(number)):
            return ("no greedy path yet",) if self._grid.start else super().verdict(number)
        process = self.scene.environment.decisions
        assert process
        luck = "likeliest " * bool((process.chance[process.possible] < 1).any())
        length = "loops" if path.loops else counted(len(path.pairs), "step")
        said = f"path{'' if path.loops else ':'} {length}"
        return f"{luck}greedy {said}", f"{luck}{said}", length

    def state_at(self, at: QPointF, box: QRectF, number: int) -> int | None:
        return self._map_of(number).board.state_at(at)

    def paint_world(self, painter: QPainter, box: QRectF, number: int) -> None:
        shown, track = self._map_of(number), self.prepared.tracks[number]
        shown.paint_values(painter, track.action_values, self.scale)
        if not self.hides("arrows"):
            shown.paint_greedy(painter, track.action_values, self.scale)
        shown.board.paint_markings(painter, policy=False)
        shown.board.paint_wind(painter)
        if track.episode.states[track.step] != self.scene.environment.end:  # or the agent is there
            _name_ends(painter, shown.board)
        if not self.hides("path") and (path := self._path_of(number)):
            self._paint_path(painter, shown, path, theme.learner_colour(number))
        if not self.hides("agent"):
            glide = self._motion.glide if number in self._gliding else 1
            self._paint_agent(painter, shown, track, glide)

    def _paint_path(
        self, painter: QPainter, shown: ActionMap, path: GreedyPath, colour: str
    ) -> None:
        """A path that loops is dashed, and has a ring where it meets itself."""
        board, last = shown.board, _arrival(shown, path.pairs[-1], path.last)
        points = [board.centre(cell) for cell in (*map(shown.cell_of, path.pairs), last)]
        width = min(max(board.side / px(10), theme.THIN), 1.4 * theme.THICK)
        if not path.loops and last in board.grid.terminals:  # stop short of the end's name
            back = QLineF(points[-1], points[-2])
            back.setLength(board.side * 0.3)
            points[-1] = back.p2()
        painter.setPen(theme.pen(colour, width, dashed=path.loops))
        painter.drawPolyline(points)
        if path.loops:
            painter.setPen(theme.pen(colour, theme.MEDIUM))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(points[-1], board.side * 0.36, board.side * 0.36)

    def _paint_agent(
        self, painter: QPainter, shown: ActionMap, track: ControlTrack, glide: float
    ) -> None:
        """After a trail of its latest steps, with the action that it has just taken outlined."""
        board, colours, step = shown.board, theme.palette(), self.step_of(track)
        first, radius = max(0, step - _TRAIL), min(max(board.side * 0.22, px(4)), px(14))
        rows = track.tape.rows_of(track.number)[first : step + 1]
        places = [name for _, name in outcomes_of(self.scene.environment, rows)]
        here = left = to = shown.cell_named[places[0]]
        for t, place in enumerate(places[1:], start=first):
            fell = track.episode.rewards[t + 1] == board.grid.cliff_reward
            to = _arrival(shown, int(track.pairs[t]), place, may_fall=fell)
            size = radius * 0.55 * (1 - (step - t - 1) / (_TRAIL + 2))
            draw_disc(painter, board.centre(here), size, colours.ink, colours.card, 1)
            if to in board.grid.cliffs:
                draw_disc(painter, board.centre(to), radius * 0.7, colours.warning, colours.card, 1)
            left, here = here, shown.cell_named.get(place, to)
        if step and (wedge := shown.wedges.get(int(track.pairs[step - 1]))):
            painter.setPen(theme.pen(colours.ink, theme.THIN))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolygon(wedge)
        at = QLineF(board.centre(left), board.centre(to)).pointAt(glide)
        at = at if glide < 1 else board.centre(here)  # after a fall, back at the start
        draw_disc(painter, at, radius, colours.ink, colours.card, theme.THIN)


def _name_ends(painter: QPainter, board: Board) -> None:
    """Writes "end" in the terminal cells that have no reward to show."""
    text = first_fitting(board.cell_width * 0.8, "end", bold=True)
    for cell in board.grid.terminals - board.grid.walls - board.grid.rewards.keys():
        write(painter, board.centre(cell), text, theme.palette().ink, bold=True)


def _arrival(shown: ActionMap, pair: int, place: str | None, may_fall: bool = True) -> Cell:
    """The cell of the state or end named `place`; after a fall, that of the cliff."""
    grid = shown.board.grid
    aimed_at = grid.destination(shown.cell_of(pair), shown.moves[pair])
    reached = shown.cell_named.get(place, aimed_at)
    return aimed_at if may_fall and aimed_at in grid.cliffs and reached == grid.start else reached
