"""Each learner's action values in any process: a row for a state, and a place for each action."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.engine.control.history import ControlTrack
from tdsim.model.processes.actions import Actions
from tdsim.ui.panels.common.actions import preferred
from tdsim.ui.panels.control.worlds import WorldsView
from tdsim.ui.plotting.charting import draw_pill, fill, first_fitting, label_width, stroke, write
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, box_around, ink_on
from tdsim.ui.theme.theme import px

_LINE, _LOWEST_ROW, _HIGHEST_CELL, _LOWEST_BARS, _HIGHEST_BARS = 19, 22, 44, 66, 520
_LOOK_BACK = 400  # steps, in search of the states visited last


class Row(NamedTuple):
    state: int
    name: QRectF
    actions: QRectF


class TableWorldsView(WorldsView):
    """A few states get bars. Of more than fit, those visited last are shown."""

    @property
    def _actions(self) -> Actions:
        return self.scene.environment.require_actions("")

    @property
    def _has_header(self) -> bool:
        return len(set(self._actions.of_state)) == 1

    def _has_bars(self, box: QRectF) -> bool:
        """Given episodes are worked through by hand, and for that plain numbers are best."""
        environment = self.scene.environment
        return environment.data is None and box.height() / environment.end >= px(_LOWEST_BARS)

    def verdict(self, number: int) -> tuple[str, ...]:
        path, shares = self.prepared.paths[number], super().verdict(number)
        if path and path.loops and self.scene.position.episodes:
            return *(f"greedy path loops; {each}" for each in shares), "greedy path loops", "loops"
        return shares

    def _rows(self, box: QRectF, track: ControlTrack) -> list[Row]:
        names, bars = self.scene.environment.states, self._has_bars(box)
        top = box.top() + px(_LINE) * (self._has_header and not bars)
        most = max(1, int((box.bottom() - top) / px(_LOWEST_ROW)))
        states = list(range(len(names))) if len(names) <= most else self._latest(track, most)
        height = (box.bottom() - top) / min(len(names), most)
        height = min(height, px(_HIGHEST_BARS if bars else _HIGHEST_CELL))
        left = min(label_width(max(names, key=len), bold=True) + px(24), box.width() / 3)
        gap = px(4) if bars else 1
        rows = (QRectF(box.left(), top + i * height, left, height) for i in range(len(states)))
        return [
            Row(state, name, name.adjusted(left + px(6), gap, box.width() - left, -gap))
            for state, name in zip(states, rows, strict=True)
        ]

    def _latest(self, track: ControlTrack, most: int) -> list[int]:
        """The states visited last, ending with the present one."""
        tape, end = track.tape, self.scene.environment.end
        stop = int(tape.bounds[track.number]) + track.step + 1
        met = tape.state_of_row[tape.rows[max(0, stop - _LOOK_BACK) : stop]]
        return list(dict.fromkeys(met[met != end][::-1].tolist()))[:most][::-1]

    def state_at(self, at: QPointF, box: QRectF, number: int) -> int | None:
        rows = self._rows(box, self.prepared.tracks[number])
        return next((row.state for row in rows if (row.name | row.actions).contains(at)), None)

    def paint_world(self, painter: QPainter, box: QRectF, number: int) -> None:
        track, colours, actions = self.prepared.tracks[number], theme.palette(), self._actions
        rows, bars = self._rows(box, track), self._has_bars(box)
        greedy = preferred(actions, track.action_values)
        step, has_agent = self.step_of(track), not self.hides("agent")
        for row in rows:
            here = has_agent and row.state == track.episode.states[step]
            pill = box_around(
                row.name.center(), row.name.width(), min(row.name.height() - 2, px(28))
            )
            inside, ink = (colours.ink, colours.card) if here else (colours.card, colours.ink)
            name = self.scene.environment.states[row.state]
            draw_pill(painter, pill, name, inside, colours.axis, ink, square=False)
            pairs = actions.pairs_of(row.state)
            width = row.actions.width() / len(pairs)
            for i, pair in enumerate(pairs):
                cell = QRectF(row.actions)
                cell.setRect(cell.left() + i * width + 1, cell.top(), width - 2, cell.height())
                if has_agent and step and pair == track.pairs[step - 1]:
                    behind = colours.grid if bars else colours.ink
                    fill(painter, [cell.adjusted(-1, -1, 1, 1)], behind)
                paint = self._paint_bar if bars else self._paint_cell
                paint(painter, cell, pair, number, bool(greedy[pair]))
                if self._has_header and not bars and row is rows[0]:
                    at = QPointF(cell.center().x(), cell.top() - px(_LINE) / 2)
                    write(painter, at, actions.names[pair], colours.muted, room=width)

    def _value_texts(self, value: float) -> list[str]:
        return [self.value_text(value, decimals) for decimals in (3, 2, 1)]

    def _paint_cell(
        self, painter: QPainter, cell: QRectF, pair: int, number: int, greedy: bool
    ) -> None:
        value = self.prepared.tracks[number].action_values[pair]
        colour, texts = self.scale.colour(np.nan_to_num(value)), self._value_texts(value)
        fill(painter, [cell.adjusted(1, 1, -1, -1)], colour)
        if greedy:
            painter.setPen(theme.pen(theme.learner_colour(number), theme.MEDIUM))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(cell.adjusted(2, 2, -2, -2))
        if not self._has_header:
            texts = [*(f"{self._actions.names[pair]}  {text}" for text in texts), *texts]
        text = first_fitting(cell.width() - px(6), *texts, bold=greedy)
        write(painter, cell.center(), text, ink_on(colour), bold=greedy)

    def _paint_bar(
        self, painter: QPainter, cell: QRectF, pair: int, number: int, greedy: bool
    ) -> None:
        """Its value is written above it and its name below; the optimal value is dashed."""
        colours, area = theme.palette(), cell.adjusted(0, px(_LINE), 0, -px(_LINE))
        value, x = self.prepared.tracks[number].action_values[pair], cell.center().x()

        def level(value: float, half: float) -> QLineF:
            y = float(
                np.interp(np.nan_to_num(value), self.prepared.span, (area.bottom(), area.top()))
            )
            return QLineF(x - half, y, x + half, y)

        half, ink = min(cell.width() * 0.32, px(56)), colours.muted
        if greedy:
            ink = theme.learner_colour(number)
        bar = QRectF(level(0, half).p1(), level(value, half).p2()).normalized()
        fill(painter, [bar], ink if greedy else theme.faint(colours.axis, 0.7))
        stroke(painter, [level(0, cell.width() / 2 + 1)], colours.axis, theme.HAIRLINE)
        top = bar.top()
        if optimum := self.prepared.optimum:
            line = level(optimum.action_values[pair], half * 1.4)
            stroke(painter, [line], colours.ink, theme.THIN, dashed=True)
            top = line.y1() if 0 < top - line.y1() < px(_LINE) else top
        text = first_fitting(cell.width() - px(6), *self._value_texts(value), bold=greedy)
        write(painter, QPointF(x, top - px(_LINE) / 2), text, ink, bold=greedy)
        at, name = QPointF(x, cell.bottom() - px(_LINE) / 2), self._actions.names[pair]
        write(painter, at, name, ink, room=cell.width(), bold=greedy)

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        bars = self._has_bars(next(iter(self.worlds().values())))
        key = "coloured: greedy" + ", dashed: optimal" * bool(self.prepared.optimum)
        if bars:
            at = QPointF(box.right(), box.center().y())
            write(painter, at, first_fitting(box.width(), key), theme.palette().muted, RIGHT)
        else:
            super().paint_key(painter, box)
