"""The rule with this step's numbers in it."""

import textwrap
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.explanation import MOST_INCREMENTS, explain, name_of_place
from tdsim.engine.analysis.features import weight_names
from tdsim.engine.replay.history import RECENT_STEPS
from tdsim.model.notation.formula import Explanation, plain, signed
from tdsim.ui.panels.common.buttons import arrow_buttons
from tdsim.ui.panels.common.pointing import TermPlaces
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.plotting.wording import fitting_text, learner_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import CENTRE, LEFT, Line, draw_message, draw_text, width_of
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.theme.typesetting import formula_width, wrap
from tdsim.ui.widgets.basics import Caption
from tdsim.ui.widgets.layout import row

_LINES = 4
_SHORT_NOTE, _AND_MORE = "Added to", "…"
_BETWEEN_PHRASES = 12
_LEADING = 1.18
_TINIEST = 8  # pixels
_ROW, _LOWEST_FOR_TWO_ROWS, _ROOM_FOR_INCREMENTS = 21, 165, 170  # of the footer
_SMALLEST_WRAPPED = theme.TITLE + 1
_USUAL_WIDTH = 21.5  # of a line, in ems: sizing for it keeps the type from pulsing
_WRAPPED_WIDTH = 17  # likewise, in a panel so tall that every line may take two


class UpdateView(View):
    title = "This update"
    usual_room = 1.0, 1.12
    prepare = staticmethod(explain)
    prepared: Explanation

    def build(self) -> None:
        self.terms = TermPlaces(self.surface)
        self._count = Caption(CENTRE)
        follow_theme(self._count, lambda: self._count.setFixedWidth(px(76)))
        earlier, later = arrow_buttons(self.inspect, "Previous update", "Next update")
        self._pager = QWidget()
        row(self._pager, earlier, self._count, later, gap=0)
        self.header.insertWidget(1, self._pager)

    def settings(self) -> list[str]:
        shown = self.prepared
        which = [f"Update {shown.index + 1} of {shown.count}"] * (shown.count > 1)
        return super().settings() + which

    def controls(self) -> list[QWidget]:
        return [self._pager, *super().controls()]

    def inspect(self, offset: int) -> None:
        """Move among the present step's updates, round from the last to the first."""
        shown = self.prepared
        if shown.count:
            index = (shown.index + offset) % shown.count
            self.store.edit(replace(self.store.scene, inspected=index), "inspect")

    def redraw(self) -> None:
        shown = self.prepared
        chosen = self.scene.chosen
        names = learner_wordings(self.scene, chosen)
        self.caption.set_text(f"Learner {chosen}, {names[0]}", *names, learner=chosen)
        self.heading.setText("Check my algorithm" if self.scene.learner.code else self.title)
        self._pager.setVisible(shown.count > 1)
        self._count.set_text(*(f"{shown.index + 1}{of}{shown.count}" for of in (" of ", "/")))
        self.surface.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        shown = self.prepared
        if not shown.result:
            message = shown.note + self.start_hint * shown.not_started
            draw_message(painter, box, message, theme.palette().ink)
            return
        footer = self._footer()
        top = box.bottom() - px(_ROW) * len(footer)
        self._paint_formulas(painter, QRectF(0, 0, box.width(), top), shown)
        self.terms.paint_lit(painter, self.scene.chosen)
        font, colours = theme.font(theme.SMALL), theme.palette()
        for place, phrases in enumerate(footer):
            at = QPointF(0, top + px(_ROW) * (place + 0.5))
            for text in as_many_as_fit(phrases, box.width()):
                colour = colours.muted if text in (shown.note, _SHORT_NOTE) else colours.ink
                draw_text(painter, at, fitting_text(font, box.width(), text), font, colour, LEFT)
                at += QPointF(width_of(text, font) + px(_BETWEEN_PHRASES), 0)

    def _footer(self) -> list[list[str]]:
        """The note above the increments. In a low panel they share a row, or the note gives way."""
        note, increments = [self.prepared.note] * bool(self.prepared.note), self._increments()
        if note and increments and self.surface.height() < px(_LOWEST_FOR_TWO_ROWS):
            spare = self.surface.width() - width_of(note[0], theme.font(theme.SMALL))
            return [(note if spare > px(_ROOM_FOR_INCREMENTS) else [_SHORT_NOTE]) + increments]
        return [row for row in (note, increments) if row]

    def _increments(self) -> list[str]:
        """With a small α, three decimals would show nothing but zeros."""
        increments = self.prepared.increments
        largest = max((abs(increment) for _, increment in increments), default=0)
        usual = self.scene.environment.decimals()
        decimals = next((each for each in range(usual, usual + 4) if largest >= 10**-each), usual)
        least = 0.5 * 10**-decimals if largest >= 10**-decimals else 0
        shown = increments[:MOST_INCREMENTS]
        said = [f"{s}: {signed(each, decimals)}" for s, each in shown if not abs(each) < least]
        return said + [_AND_MORE] * (len(said) < len(increments))

    def _paint_formulas(self, painter: QPainter, box: QRectF, shown: Explanation) -> None:
        size, lines = _fitted(shown, box)
        indent, chosen = formula_width("δ ", size), self.scene.chosen
        rows = max(len(lines), _LINES)
        leading = min(box.height() / rows, size * 1.7)
        top = box.top() + min(box.height() - leading * rows, size) / 2
        for i, line in enumerate(lines):
            left = indent if line[0] in "=≈+−" else 0
            squeeze = min(1, (box.width() - left - 2) / formula_width(line, size))
            baseline = QPointF(left, top + leading * (i + 0.5) + size * 0.3)
            self.terms.draw_formula(
                painter, baseline, line, max(_TINIEST, int(size * squeeze)), chosen
            )

    def readout(self, at: QPointF) -> Sequence[Line]:
        """The note in full, where there was no room for it."""
        note = self.prepared.note if self.prepared.result else ""
        fits = width_of(note, theme.font(theme.SMALL)) <= self.surface.width()
        whole = fits and any(note in row for row in self._footer())
        return () if whole else [Line(part) for part in textwrap.wrap(note, 40)]

    def describe(self) -> str:
        shown = self.prepared
        formulas = map(plain, shown.working + shown.result)
        return " ".join([*formulas, shown.note, *self._increments()]).strip()

    def table(self) -> Table:
        """The chosen learner's changes in the latest steps of this episode."""
        header = ("episode", "step", "state", "error", "trace", "step size", "before", "after")
        log, episode = self.frame.track.log, self.frame.number + 1
        since = self.frame.step - RECENT_STEPS
        changes = log.changes[log.changes["step"] > since].tolist() if log else []
        name: Callable[[int], str] = partial(name_of_place, self.frame)
        if (track := self.frame.track).basis:
            header = (*header[:2], "feature", *header[3:])
            name = weight_names(self.scene.environment, track).__getitem__
        rows = ((episode, step, name(place), *rest) for step, _, place, *rest in changes)
        return [header, *rows]


def as_many_as_fit(phrases: list[str], room: float) -> list[str]:
    """At least one, and a sign if any are left out."""
    font, gap = theme.font(theme.SMALL), px(_BETWEEN_PHRASES)
    starts = list(accumulate(width_of(text, font) + gap for text in phrases))  # of what follows
    if len(phrases) == 1 or starts[-1] - gap <= room:
        return phrases
    return [*phrases[: max(1, bisect_right(starts, room - width_of(_AND_MORE, font)))], _AND_MORE]


def _fitted(shown: Explanation, box: QRectF) -> tuple[int, list[str]]:
    """The largest type at which the wrapped lines fit, and those lines."""
    wrapped = min(box.width() / _WRAPPED_WIDTH, box.height() / (2 * _LINES) / _LEADING)
    by_width = max(box.width() / _USUAL_WIDTH, wrapped, px(_SMALLEST_WRAPPED))
    largest = int(min(box.height() / _LINES / _LEADING, by_width, px(theme.FORMULA) * 2))
    size = max(_TINIEST, largest)
    while True:
        room = box.width() - formula_width("δ ", size)
        lines = [part for line in shown.working + shown.result for part in wrap(line, size, room)]
        if size <= _TINIEST or len(lines) * size * _LEADING <= box.height():
            return size, lines
        size -= 1 + size // 16
