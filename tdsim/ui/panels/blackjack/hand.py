"""The Blackjack or Easy21 hand being played: its cards so far, and what the learners make of it."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from tdsim.engine.analysis.hand import Play, play_so_far
from tdsim.model.environments.blackjack import ACE, card_name
from tdsim.model.notation.formula import brief, signed
from tdsim.ui.panels.blackjack.trail import TRAIL_HEIGHT, paint_trail
from tdsim.ui.panels.common.experience import ExperienceView, reward_text
from tdsim.ui.panels.common.readouts import BEHAVIOURS, spoken, state_readout
from tdsim.ui.plotting.wording import fitting_text, learner_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    CENTRE,
    LEFT,
    RIGHT,
    draw_marker,
    draw_rounded,
    draw_text,
    ink_on,
    width_of,
)
from tdsim.ui.theme.theme import px

_CARD_SHAPE = 0.7  # width over height
_LINE = 25

_Share = tuple[float, float, float, float]  # of the panel: left, top, width and height


class _Layout(NamedTuple):
    size: tuple[float, float]  # at which its type has the usual size
    player: _Share
    dealer: _Share
    estimates: _Share


_LAYOUTS = (
    _Layout((560, 140), (0, 0, 0.39, 1), (0.42, 0, 0.21, 1), (0.67, 0, 0.33, 1)),
    _Layout((480, 300), (0, 0.52, 0.56, 0.48), (0, 0, 0.56, 0.48), (0.6, 0.2, 0.4, 0.6)),
    _Layout((270, 420), (0, 0.34, 1, 0.32), (0, 0, 1, 0.32), (0, 0.69, 1, 0.31)),
)


def _sum_wordings(play: Play) -> tuple[str, ...]:
    total, soft = play.hand
    if not 1 <= total <= 21:
        return (f"Player: {brief(total)}, bust",)
    if not play.has_aces:
        return (f"Player: {total}",)
    ace, kind = ("usable ace", "soft") if soft else ("no usable ace", "hard")
    return f"Player: {total}, {ace}", f"Player: {kind} {total}", f"{kind} {total}"


def _rank(play: Play, card: int) -> str:
    return card_name(card) if play.has_aces else reward_text(card)


def _verdict(reward: float) -> str:
    return f"{'Win' if reward > 0 else 'Lose' if reward < 0 else 'Draw'} {reward_text(reward)}"


class HandView(ExperienceView):
    needs_trace_key = False
    prepare = staticmethod(play_so_far)
    prepared: Play

    _zoom = 1.0
    usual_room = 1.0, 1.5

    def paint(self, painter: QPainter, box: QRectF) -> None:
        def zoom(layout: _Layout) -> float:
            return min(box.width() / px(layout.size[0]), box.height() / px(layout.size[1]))

        trail = QRectF(box)
        trail.setTop(box.bottom() - max(px(TRAIL_HEIGHT), box.height() * 0.26))
        if shows_trail := trail.top() >= px(_LAYOUTS[0].size[1] * 0.85):
            box = box.adjusted(0, 0, 0, -trail.height())
        layout = max(_LAYOUTS, key=zoom)
        self._zoom = round(min(zoom(layout), 2.4), 1)
        used = QRectF(box)
        used.setHeight(min(box.height(), px(layout.size[1]) * self._zoom * 1.3))
        used.moveCenter(box.center())
        width, height = used.width() - 2, used.height()
        player, dealer, estimates = (
            QRectF(1 + x * width, used.top() + y * height, w * width, h * height)
            for x, y, w, h in layout[1:]
        )
        card = min(max(self._rows(dealer)[1].height(), px(24)) * _CARD_SHAPE, dealer.width() / 2.1)
        self._paint_player(painter, player, card)
        self._paint_dealer(painter, dealer, card)
        self._paint_estimates(painter, estimates)
        if shows_trail:
            self.paint_learning(painter, paint_trail(self, painter, trail))

    def _font(self, size: float, *, bold: bool = False) -> QFont:
        return theme.font(max(theme.SMALL, size * self._zoom), bold=bold)

    def _rows(self, zone: QRectF) -> tuple[QRectF, QRectF, QRectF]:
        """A heading, the cards, and a line beneath."""
        line = px(_LINE) * max(self._zoom, 0.85)
        heading = QRectF(zone.left(), zone.top(), zone.width(), line)
        cards = zone.adjusted(0, line + px(3), 0, -line - px(5))
        return heading, cards, heading.translated(0, zone.height() - line)

    def _write(
        self, painter: QPainter, box: QRectF, wordings: Sequence[str], *, bold: bool = False
    ) -> None:
        font = self._font(theme.BODY, bold=bold)
        text = fitting_text(font, box.width(), *wordings)
        draw_text(painter, box, text, font, theme.palette().ink, LEFT)

    def _paint_player(self, painter: QPainter, zone: QRectF, card_width: float) -> None:
        play = self.prepared
        heading, room, line = self._rows(zone)
        self._write(painter, heading, _sum_wordings(play), bold=True)
        usable = play.cards.index(ACE) if play.hand.soft else None
        drawn = len(play.cards) - 1 if self.frame.step and not play.stuck else None
        places, covered = _places(room, len(play.cards), card_width)
        for i, (card, place) in enumerate(zip(play.cards, places, strict=True)):
            if i == drawn:
                place.translate((room.right() - place.right()) * (1 - self.motion.glide), 0)
            note = "" if card != ACE or not play.has_aces else "as 11" if i == usable else "as 1"
            visible = place.width() - covered * (i < len(places) - 1)
            rank = _rank(play, card)
            self._paint_card(painter, place, rank, note, visible, new=i == drawn, red=card < 0)
        if play.reward is not None:
            line.setRight(self._paint_verdict(painter, line, play.reward) - px(6))
        self._write(painter, line, play.latest.player)

    def _paint_verdict(self, painter: QPainter, line: QRectF, reward: float) -> float:
        """Win, lose or draw, on a badge. Returns the badge's left edge."""
        colours, font = theme.palette(), self._font(theme.BODY, bold=True)
        fill = colours.signed[-1 if reward > 0 else 0] if reward else colours.muted
        width = width_of("Lose −1", font) + line.height() * 0.7
        after = width_of("draws an ace", self._font(theme.BODY)) + px(10)
        badge = QRectF(line.left() + min(after, line.width() - width), line.top(), width, 0)
        badge.setHeight(line.height() - 1)
        draw_rounded(painter, badge, badge.height() / 2, fill)
        draw_text(painter, badge, _verdict(reward), font, ink_on(fill))
        return badge.left()

    def _paint_dealer(self, painter: QPainter, zone: QRectF, card_width: float) -> None:
        """The tape holds what the dealer's other cards come to, but not which they are."""
        play = self.prepared
        colours, shown = (
            theme.palette(),
            card_name(play.shown) if play.has_aces else str(play.shown),
        )
        heading, room, line = self._rows(zone)
        self._write(painter, heading, (f"Dealer shows {shown}", "Dealer"), bold=True)
        (first, second), covered = _places(room, 2, card_width)
        self._paint_card(painter, first, shown, "", first.width() - covered)
        if play.stuck:
            self._paint_card(painter, second, "…", "rest", second.width(), new=True)
            self._write(painter, line, play.latest.dealer)
        else:
            self._paint_card(painter, second, "", "", second.width())
            inset = second.width() * 0.1
            back = second.adjusted(inset, inset, -inset, -inset)
            draw_rounded(painter, back, inset / 2, colours.axis)

    def _paint_card(
        self,
        painter: QPainter,
        card: QRectF,
        rank: str,
        note: str,
        visible: float,
        *,
        new: bool = False,
        red: bool = False,
    ) -> None:
        """Only the `visible` width of it is clear of the next card."""
        colours, corner = theme.palette(), card.width() * 0.12
        rim = theme.pen(colours.ink, theme.THICK) if new else theme.pen(colours.muted, theme.THIN)
        half = rim.widthF() / 2
        draw_rounded(painter, card.adjusted(half, half, -half, -half), corner, colours.page, rim)
        size = min(card.height() * 0.42, visible * 1.16 / max(2, len(rank))) / theme.current().scale
        middle = QPointF(card.left() + visible / 2, card.center().y())
        font, small = theme.font(max(theme.SMALL, size), bold=True), self._font(theme.SMALL)
        if note and card.height() >= px(48) and width_of("as 11", small) < visible:
            under = QPointF(middle.x(), card.bottom() - small.pixelSize() * 0.95)
            draw_text(painter, under, note, small, colours.muted)
            middle -= QPointF(0, card.height() * 0.08)
        draw_text(painter, middle, rank, font, colours.warning if red else colours.ink, CENTRE)

    def _paint_estimates(self, painter: QPainter, zone: QRectF) -> None:
        frame, state, colours = self.frame, self.prepared.state, theme.palette()
        rows: list[tuple[int | None, tuple[str, ...], float]] = [
            (number, learner_wordings(self.scene, number), track.values[state])
            for number, track in frame.tracks.items()
        ]
        if frame.shown_truth is not None:
            rows.append((None, ("True",), frame.shown_truth[state]))
        if (behaviours := frame.shown_behaviour_truth) is not None:
            rows.append((None, BEHAVIOURS[1:], behaviours[state]))
        height = min(self._rows(zone)[0].height(), zone.height() / (len(frame.tracks) + 2))
        line = QRectF(zone.left(), zone.top(), zone.width(), height)
        self._write(painter, line, (f"V({self.scene.environment.states[state]})",), bold=True)
        font, bold = self._font(theme.SMALL + 1), self._font(theme.BODY, bold=True)
        marker = 11 * max(1, self._zoom)
        for number, names, value in rows:
            line.translate(0, height)
            colour = theme.learner_colour(number) if number else colours.ink
            start = QPointF(line.left(), line.center().y())
            if number:
                draw_marker(painter, start + QPointF(px(marker) * 0.6, 0), number, marker)
            else:
                painter.setPen(theme.pen(colour, theme.THIN, dashed=True))
                painter.drawLine(start, start + QPointF(px(marker) * 1.3, 0))
            text, named = signed(value), line.adjusted(px(marker * 1.65), 0, 0, 0)
            room = named.width() - width_of(text, bold) - px(5)
            draw_text(painter, named, fitting_text(font, room, *names), font, colours.ink, LEFT)
            draw_text(painter, line, text, bold, colour, RIGHT)

    def state_at(self, at: QPointF) -> int | None:
        return self.prepared.state

    def describe(self) -> str:
        play = self.prepared
        _, player, dealer = play.latest
        held = ", ".join(_rank(play, card) for card in play.cards)
        sentences = [
            super().describe(),
            f"{_sum_wordings(play)[0]}, holding {held}",
            f"The dealer shows {_rank(play, play.shown)}",
            f"The player {player[0]}" + (f" and the dealer {dealer[0]}" if dealer else ""),
            *([] if play.reward is None else [_verdict(play.reward)]),
            spoken(state_readout(self.frame, play.state)),
        ]
        return ". ".join(sentences) + "."


def _places(room: QRectF, count: int, width: float) -> tuple[list[QRectF], float]:
    """Cards from the left, and how much of each the next one covers when they run out of room."""
    pitch = min(width * 1.1, (room.width() - width) / max(1, count - 1))
    card = QRectF(room.left(), room.center().y() - width / _CARD_SHAPE / 2, width, 0)
    card.setHeight(width / _CARD_SHAPE)
    return [card.translated(i * pitch, 0) for i in range(count)], max(0, width - pitch)
