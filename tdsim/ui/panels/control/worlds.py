"""What every kind of world view shares: a titled tile for each learner, side by side."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.choices import GreedyPath, greedy_path
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.control.worlds import outcomes_of
from tdsim.engine.simulation import Frame
from tdsim.model.errors import sentence
from tdsim.model.exact.optimal import Optimum, optimum_if_any
from tdsim.model.notation.formula import brief
from tdsim.model.processes.drawings import Cards, Cells, SignedCards
from tdsim.model.processes.environment import counted
from tdsim.ui.panels.common.actions import move_names, pair_states
from tdsim.ui.panels.common.experience import reward_text
from tdsim.ui.panels.common.pane import Pane
from tdsim.ui.panels.common.readouts import MOST_ACTIONS_READ_OUT
from tdsim.ui.panels.common.tables import learner_headings, table_of
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.panels.control.manner import manner_of
from tdsim.ui.plotting.canvas import Canvas
from tdsim.ui.plotting.cell_maps import draw_key, draw_note, signed_scale, why_blank
from tdsim.ui.plotting.charting import first_fitting, label_width, write
from tdsim.ui.plotting.value_ranges import action_value_span
from tdsim.ui.plotting.wording import fitting_text, learner_names, learner_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    LEFT,
    RIGHT,
    ColourScale,
    Line,
    draw_marker,
    draw_message,
    draw_text,
    width_of,
)
from tdsim.ui.theme.theme import px

OPTIMAL = 0  # the number of the tile that shows the optimum
_TITLE, _NARRATION, _KEY_WIDTH, _NARROWEST = 25, 21, 110, 370


class Worlds(NamedTuple):
    tracks: Mapping[int, ControlTrack]  # none where the environment has no actions
    paths: Mapping[int, GreedyPath | None]
    optimum: Optimum | None  # unless it is hidden
    span: tuple[float, float]  # of the colours


def control_tracks(frame: Frame) -> dict[int, ControlTrack]:
    return {n: track for n, track in frame.tracks.items() if isinstance(track, ControlTrack)}


class WorldsView(View):
    """A subclass paints one learner's world in `paint_world`, and finds the state at a place."""

    title = "Action values"
    usual_room = 1.7, 1.3
    keeps_shape = False  # a world is never stretched to fill its tile
    parts: ClassVar[tuple[str, ...]] = ("agent",)
    prepared: Worlds

    @staticmethod
    def prepare(frame: Frame) -> Worlds:
        environment, gamma = frame.scene.environment, frame.scene.gamma
        tracks = control_tracks(frame)
        paths = {n: greedy_path(environment, each.action_values) for n, each in tracks.items()}
        optimum = None if frame.shown_truth is None else optimum_if_any(environment, gamma)
        return Worlds(tracks, paths, optimum, action_value_span(frame.scene))

    @property
    def scale(self) -> ColourScale:
        return signed_scale(*self.prepared.span)

    def step_of(self, track: ControlTrack) -> int:
        """The step on show. A question may show the next one before it is learned from."""
        return min(track.step + self.scene.next_step_shown, track.episode.steps)

    def aspect_ratio(self) -> float:
        """The ratio of width to height that suits a world."""
        return 1.6

    def tile_numbers(self) -> list[int]:
        """The learners' numbers, and OPTIMAL if the optimum has a tile."""
        return list(self.prepared.tracks)

    def paint_world(self, painter: QPainter, box: QRectF, number: int) -> None:
        raise NotImplementedError

    def state_at(self, at: QPointF, box: QRectF, number: int) -> int | None:
        raise NotImplementedError

    def verdict(self, number: int) -> tuple[str, ...]:
        """Wordings of how good its greedy policy is, to stand beside its name."""
        share = self.prepared.tracks[number].optimal_shares[-1]
        if self.prepared.optimum is None or math.isnan(share):
            return ()
        percent = f"{math.floor(share * 100 + 1e-9)}%"  # 100% must mean all
        return f"optimal in {percent} of states", f"{percent} optimal", percent

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        """At the right of `box`, which is a line high."""
        (low, high), muted, y = self.prepared.span, theme.palette().muted, box.center().y()
        first, last = "≤ " * (low < 0) + brief(low), "≥ " * (high > 0) + brief(high)
        right = box.right() - label_width(last) - px(6)
        bar = QRectF(right - px(_KEY_WIDTH), y - px(5), px(_KEY_WIDTH), px(11))
        draw_key(painter, bar, self.scale, (low, high), [])
        write(painter, QPointF(box.right(), y), last, muted, RIGHT)
        write(painter, QPointF(bar.left() - px(6), y), f"Q(s, a)   {first}", muted, RIGHT)

    def tiles(self) -> dict[int, QRectF]:
        """In as many columns as make the worlds largest."""
        numbers, gap = self.tile_numbers(), px(theme.PADDING + 4)
        if not numbers:
            return {}
        box = QRectF(self.surface.rect())

        def size(columns: int) -> tuple[float, float]:
            rows = math.ceil(len(numbers) / columns)
            return (box.width() + gap) / columns - gap, box.height() / rows

        def world_height(columns: int) -> float:
            width, height = size(columns)
            return min(width / self.aspect_ratio(), height - px(_TITLE) - self._narration_height)

        columns = max(range(len(numbers), 0, -1), key=world_height)
        width, height = size(columns)
        spare = 0.0
        if self.keeps_shape:  # or its title would stand far from it
            spare = max(0, width - max(world_height(columns) * self.aspect_ratio(), px(_NARROWEST)))
        corners = (divmod(i, columns) for i in range(len(numbers)))
        return {
            number: QRectF(column * (width + gap) + spare / 2, row * height, width - spare, height)
            for number, (row, column) in zip(numbers, corners, strict=True)
        }

    def worlds(self) -> dict[int, QRectF]:
        """What each tile leaves for its world."""
        return {number: self._world_in(tile) for number, tile in self.tiles().items()}

    @property
    def _narration_height(self) -> float:
        return px(4 if self.hides("agent") else _NARRATION)

    def _world_in(self, tile: QRectF) -> QRectF:
        return tile.adjusted(1, px(_TITLE), -1, -self._narration_height)

    def make_surface(self) -> QWidget:
        self._key = Canvas(Pane(self, self._paint_any_key, lambda at: ()))
        self._key.setAccessibleName("Key to the colours")
        self.header.addWidget(self._key, 1)
        self.caption.hide()
        return super().make_surface()

    def _paint_any_key(self, painter: QPainter, box: QRectF) -> None:
        if self.prepared.tracks and box.width() >= px(250):
            self.paint_key(painter, box)

    def redraw(self) -> None:
        self._key.update()
        self.surface.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        if not self.prepared.tracks:
            draw_message(painter, box, self.describe())
        for number, tile in self.tiles().items():
            self._paint_title(painter, tile, number)
            track = self.prepared.tracks.get(number)
            if track and track.log is None:
                draw_note(painter, self._world_in(tile), *why_blank(track))
                continue
            self.paint_world(painter, self._world_in(tile), number)
            if track and not self.hides("agent"):
                self._paint_narration(painter, tile, track)

    def _paint_title(self, painter: QPainter, tile: QRectF, number: int) -> None:
        font, at = theme.font(theme.BODY, bold=True), tile.topLeft() + QPointF(0, px(_TITLE) / 2)
        if number == OPTIMAL:
            draw_text(painter, at, "Optimal", font, theme.palette().ink, LEFT)
            return
        colour, indent = theme.learner_colour(number), px(19)
        name = fitting_text(
            font, tile.width() * 0.7 - indent, *learner_wordings(self.scene, number)
        )
        draw_marker(painter, at + QPointF(px(7), 0), number, 11)
        draw_text(painter, at + QPointF(indent, 0), name, font, colour, LEFT)
        room = tile.width() - indent - width_of(name, font) - px(10)
        verdict = first_fitting(room, *self.verdict(number))
        write(painter, QPointF(tile.right(), at.y()), verdict, colour, RIGHT)

    def _paint_narration(self, painter: QPainter, tile: QRectF, track: ControlTrack) -> None:
        colours, y, room = theme.palette(), tile.bottom() - px(_NARRATION) / 2, tile.width()
        if track.cut_offs:
            count = f"{track.cut_offs:,} cut off"
            write(painter, QPointF(tile.right(), y), count, colours.warning, RIGHT)
            room -= label_width(count) + px(10)
        text = fitting_text(theme.font(theme.SMALL), room, *self._narration(track))
        write(painter, QPointF(tile.left(), y), text, colours.muted, LEFT)

    def _narration(self, track: ControlTrack) -> tuple[str, ...]:
        """Wordings of what its agent has just done."""
        environment, (states, rewards) = self.scene.environment, track.episode
        step = self.step_of(track)
        if step == 0:
            return (f"Starts in {environment.states[states[0]]}",)
        if step == track.episode.steps:
            how = "Ended" if states[-1] == environment.end else "Cut off"
            total = f"return {brief(float(rewards[1:].sum()))}"
            ending: tuple[str, ...] = (f"{how} after {counted(step, 'step')}, {total}", total)
        else:
            ending = ()
        action = move_names(environment)[track.pairs[step - 1]]
        taken = f"{action} ({manner_of(self.scene, track, step - 1)})"
        if isinstance(environment.drawing, Cards | SignedCards | Cells):  # outcomes have labels
            [(label, _)] = outcomes_of(environment, track.tape.rows_of(track.number)[[step]])
            taken += f", {label.removeprefix(action + ', ')}" * (label != action)
        did = f"{environment.states[states[step - 1]]}: {taken}"
        if ending:
            return f"{did}. {ending[0]}", *ending
        paid = f"{did}, reward {reward_text(rewards[step])}"
        return f"Step {step:,}, {paid}", paid, did, taken

    def _tile_at(self, at: QPointF) -> tuple[int, QRectF] | None:
        return next(((n, tile) for n, tile in self.tiles().items() if tile.contains(at)), None)

    def press(self, at: QPointF) -> None:
        """Choose that learner."""
        if (found := self._tile_at(at)) and found[0] in self.store.scene.learners:
            self.store.edit(replace(self.store.scene, chosen=found[0]), "choose")

    def readout(self, at: QPointF) -> Sequence[Line]:
        if not (found := self._tile_at(at)):
            return ()
        (number, tile), environment, optimum = found, self.scene.environment, self.prepared.optimum
        if (state := self.state_at(at, self._world_in(tile), number)) is None:
            return ()
        track, names = self.prepared.tracks.get(number), move_names(environment)
        lines = [Line(environment.states[state], number or None)]
        for pair in environment.require_actions("").pairs_of(state)[:MOST_ACTIONS_READ_OUT]:
            said = [self.value_text(track.action_values[pair])] if track else []
            said += [f"optimal {self.value_text(optimum.action_values[pair])}"] if optimum else []
            lines.append(Line(f"{names[pair]}: {', '.join(said)}"))
        return lines

    def describe(self) -> str:
        if not self.prepared.tracks:
            return sentence(self.frame.track.why_no_values)
        said = []
        for number, name in learner_names(self.scene).items():
            track = self.prepared.tracks[number]
            parts = [*self.verdict(number)[:1], *(why_blank(track) or self._narration(track))[:1]]
            parts += [f"{counted(track.cut_offs, 'episode')} cut off"] * bool(track.cut_offs)
            said.append(f"{name}: {'; '.join(parts).rstrip('.')}.")
        return " ".join(said)

    def table(self) -> Table:
        environment, headings = self.scene.environment, learner_headings(self.scene)
        if not (actions := environment.actions):
            return [("state", "action")]
        columns = {headings[n]: track.action_values for n, track in self.prepared.tracks.items()}
        if self.prepared.optimum:
            columns["optimal"] = self.prepared.optimum.action_values
        return table_of({"state": pair_states(environment), "action": actions.names, **columns})
