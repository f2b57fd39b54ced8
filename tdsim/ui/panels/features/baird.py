"""Baird's counterexample as the book draws it, with a switch for each part of the deadly triad."""

from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.documents.triad import Triad, triad_of, with_triad
from tdsim.model.notation.formula import brief
from tdsim.ui.panels.common.experience import ExperienceView
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    LEFT,
    RIGHT,
    box_around,
    draw_arrow,
    draw_rounded,
    draw_text,
    width_of,
)
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import CheckBox
from tdsim.ui.widgets.layout import STRETCH, row

_SWITCHES = {
    "Bootstrapping": "Off: Monte-Carlo, on episodes that end by chance in place of the discount",
    "Features": "Off: a table, with a value for each state",
    "Off-policy": "Off: the episodes follow the evaluated policy, which always goes to 7",
}
_LOWER = 6  # the state to which the evaluated policy goes
_MOST_TERMS = 2
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class BairdView(ExperienceView):
    usual_room = 1.3, 1.3
    needs_trace_key = False

    def build(self) -> None:
        super().build()
        self._switches = [CheckBox(text, f"{text} switch") for text in _SWITCHES]
        for part, switch, tip in zip(
            Triad._fields, self._switches, _SWITCHES.values(), strict=True
        ):
            switch.setToolTip(tip)
            switch.clicked.connect(partial(self._switch, part))
        self.body.addLayout(row(None, STRETCH, *self._switches, STRETCH, gap=18))

    def _switch(self, part: str) -> None:
        triad = triad_of(scene := self.store.scene)
        self.store.edit(with_triad(scene, triad._replace(**{part: not getattr(triad, part)})))
        self._show_switches()  # a lesson's question may have refused the change

    def _show_switches(self) -> None:
        for switch, on in zip(self._switches, triad_of(self.store.scene), strict=True):
            switch.setChecked(on)

    def redraw(self) -> None:
        self._show_switches()
        super().redraw()

    def settings(self) -> list[str]:
        parts = zip(_SWITCHES, triad_of(self.scene), strict=True)
        return [*super().settings(), ", ".join(f"{p} {'on' if on else 'off'}" for p, on in parts)]

    def _box(self, state: int) -> QRectF:
        width, height = self.surface.width(), self.surface.height()
        tall = min(height * 0.33, width / 8)
        upper = QPointF(width * (state + 0.5) / _LOWER, tall / 2 + px(4))
        lower = QPointF(width / 2, height - tall / 2 - px(4))
        return box_around(lower if state == _LOWER else upper, width / _LOWER - px(8), tall)

    def _formula(self, state: int) -> str:
        basis = self.frame.track.basis
        terms = [(i + 1, x) for i, x in enumerate(basis.matrix[state]) if x] if basis else []
        if not 0 < len(terms) <= _MOST_TERMS:
            return f"V({self.scene.environment.states[state]})"
        return "+".join(brief(x) * bool(x != 1) + f"w{i}".translate(_SUBSCRIPTS) for i, x in terms)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        colours, states, step = theme.palette(), self.frame.episode.states, self.frame.step
        for state in range(_LOWER):
            draw_arrow(painter, *self._way(state, _LOWER), colours.axis, theme.THIN)
        self._paint_policies(painter)
        before, here = int(states[max(0, step - 1)]), int(states[step])
        if before != here and here <= _LOWER:
            start, end = self._way(before, here)
            if here == _LOWER:
                draw_arrow(painter, start, end, colours.ink, theme.THICK)
            else:
                self._paint_dashed(painter, start, end, before != _LOWER)
        for state in range(_LOWER + 1):
            self._paint_state(painter, state, state == here)

    def _way(self, source: int, target: int) -> tuple[QPointF, QPointF]:
        def port(state: int, other: int) -> QPointF:
            box = self._box(state)
            if state == _LOWER:
                return QPointF(box.left() + box.width() * (other + 0.5) / _LOWER, box.top() - px(3))
            return QPointF(box.center().x(), box.bottom() + px(3))

        return port(source, target), port(target, source)

    def _paint_dashed(self, painter: QPainter, start: QPointF, end: QPointF, level: bool) -> None:
        """Between two upper states it dips beneath their row."""
        ink, dip = theme.palette().ink, QPointF(0, px(20))
        corners = [start, start + dip, end + dip, end] if level else [start, end]
        last = QLineF(end, corners[-2])
        last.setLength(px(12))
        painter.setPen(theme.pen(ink, theme.MEDIUM, dashed=True))
        painter.drawPolyline([*corners[:-1], last.p2()])
        draw_arrow(painter, last.p2(), end, ink, theme.MEDIUM)

    def _paint_policies(self, painter: QPainter) -> None:
        lower, environment = self._box(_LOWER), self.scene.environment
        font, colour = theme.font(theme.SMALL), theme.palette().muted
        behaviour = "the same"
        if environment.behaviour is not None:
            behaviour = f"dashed, {environment.behaviour[0]:.0%} of the time"
        sides = (
            ("Evaluated policy", "always solid, to here", lower.left() - px(12), RIGHT),
            ("Behaviour", behaviour, lower.right() + px(12), LEFT),
        )
        for name, policy, x, side in sides:
            at, half = QPointF(x, lower.center().y()), QPointF(0, px(10))
            draw_text(painter, at - half, name, theme.font(theme.SMALL, bold=True), colour, side)
            draw_text(painter, at + half, policy, font, colour, side)

    def _paint_state(self, painter: QPainter, state: int, has_agent: bool) -> None:
        colours, box, own = theme.palette(), self._box(state), self.colour
        rim = theme.pen(colours.ink, theme.THICK) if has_agent else theme.pen(colours.muted)
        fill = theme.faint(own, 0.15) if state in self.flow.changes else colours.card
        draw_rounded(painter, box, box.height() / 4, fill, rim)
        value = self.value_text(self.frame.track.values[state], 1)
        for text, colour, share in ((self._formula(state), colours.ink, 0.28), (value, own, 0.72)):
            room = (box.width() - px(8)) / width_of(text, theme.font(theme.BODY, bold=True))
            size = min(theme.HEADLINE, theme.BODY * min(room, box.height() / px(44)))
            at = QPointF(box.center().x(), box.top() + box.height() * share)
            draw_text(painter, at, text, theme.font(max(1, int(size)), bold=colour == own), colour)

    def state_at(self, at: QPointF) -> int | None:
        return next((state for state in range(_LOWER + 1) if self._box(state).contains(at)), None)
