"""The process that the episodes so far suggest, with both batch answers."""

import re
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.inference import Answer, Inference, infer
from tdsim.engine.analysis.links import Network
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.model.processes.drawings import Chain
from tdsim.model.processes.environment import counted
from tdsim.ui.panels.common.choosing import choose_state
from tdsim.ui.panels.common.readouts import MOST_DESCRIBED, spoken
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.panels.graph.labels import Wording, link_readout, sample_labels
from tdsim.ui.panels.graph.layout import Layout, Room, whole_graph
from tdsim.ui.panels.graph.neighbourhood import neighbourhood
from tdsim.ui.panels.graph.painting import (
    FOOTNOTE_HEIGHT,
    Arrow,
    Number,
    arrow_at,
    arrows_of,
    draw_card,
    draw_end,
    draw_footnote,
    draw_links,
    widest_value,
)
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_message
from tdsim.ui.theme.theme import px

_NOTHING_YET = "No episode is complete yet. Each one adds its steps to the counts here."


class InferredView(View):
    title = "Inferred process"
    prepare = staticmethod(infer)
    prepared: Inference

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        wide = isinstance(scene.environment.drawing, Chain)
        count = scene.environment.end
        return (2.2, 2.1) if wide else (1.6, 1.6 if count < 3 else 2.1 if count < 6 else 2.6)

    def redraw(self) -> None:
        inference = self.prepared
        count = f"from {counted(inference.episodes, 'episode')}"
        wordings = [f"batch answers, {count}", "batch answers"]
        if self.scene.environment.is_off_policy:
            wordings = [f"the behaviour’s, uncorrected: {each}" for each in wordings]
            wordings.append("uncorrected")
        if cut := inference.cut_off:
            wordings[:0] = [f"{each}; MC cannot use the {cut:,} cut off" for each in wordings]
        elif inference.mc.learner is None:
            wordings[:0] = [f"{each}; MC counts every visit" for each in wordings]
        self.caption.set_text(*wordings)
        self.surface.update()

    def graph(self) -> Layout:
        return self._drawing()[0]

    def arrows(self, layout: Layout) -> dict[int, Arrow]:
        return arrows_of(layout, self.prepared.network, self._drawing()[1])

    def _drawing(self) -> tuple[Layout, Wording]:
        """Counts go without their totals where those would leave arrows unlabelled."""
        scene, network = self.scene, self.prepared.network
        size = complex(self.surface.width(), self.surface.height() - px(FOOTNOTE_HEIGHT))
        names, end_name = scene.environment.states, scene.environment.drawing.end_name
        sample = f"MC {widest_value(scene)}"
        room = Room(size, names, 2, sample, theme.current(), (end_name,))
        room = room._replace(stacked=True, may_drop_numbers=False, ringed=False)
        # Room for the counts that the run will come to, so that the layout holds still.
        most = re.sub(r"\d", "0", f"{max(2 * scene.horizon, network.amounts.max()):,.0f}")
        for wording, widest in ((_share_label, f"{most}/{most}"), (_count_label, most)):
            labelled = room._replace(labels=sample_labels(network, _sample_wording(widest)))
            whole = whole_graph(scene.environment, network.links, labelled, hidden=False)
            if whole and (wording is _count_label or not whole.unlabelled):
                return whole, wording
        return neighbourhood(network, room, self._focus(), None), _share_label

    @property
    def _mc(self) -> Answer:
        """Monte-Carlo has no answer while every episode has been cut off."""
        inference = self.prepared
        if inference.cut_off < inference.episodes:
            return inference.mc
        return Answer(np.full_like(inference.mc.values, np.nan), inference.mc.learner)

    def _focus(self) -> int:
        """The chosen state; until there is one, a typical one that has been met."""
        if self.scene.state is not None:
            return self.scene.state_number
        network: Network = self.prepared.network
        usual = self.scene.state_number
        if len(network.leaving(usual)):
            return usual
        return int(network.links.target[network.leaving(network.links.end)[0]])

    def _nodes_shown(self, layout: Layout) -> list[int]:
        network: Network = self.prepared.network
        met = network.links.target[network.amounts > 0]
        return [node for node in layout.nodes if layout.left_out is not None or node in met]

    def paint(self, painter: QPainter, box: QRectF) -> None:
        inference = self.prepared
        if not inference.episodes:
            draw_message(painter, box, _NOTHING_YET)
            return
        layout, names, colours = self.graph(), self.scene.environment.states, theme.palette()
        mc = self._mc
        draw_links(painter, layout, self.arrows(layout).values())
        for node in self._nodes_shown(layout):
            if node == len(names):
                draw_end(painter, layout.card, layout.nodes[node])
                continue
            decimals = self.scene.environment.decimals(2)
            numbers = _number("TD", inference.td, node, decimals), _number("MC", mc, node, decimals)
            chosen, place = names[node] == self.scene.state, layout.nodes[node]
            draw_card(
                painter, layout.card, place, names[node], numbers, colours.grid, chosen=chosen
            )
        self._paint_key(painter, box, layout)

    def _paint_key(self, painter: QPainter, box: QRectF, layout: Layout) -> None:
        key, answers = "on arrows: count and reward", "in states: the batch answers"
        if self.prepared.why_no_td:
            wordings = (
                "Batch TD has no answer: the data holds a loop that never ends."
                + self.hint(" Choose γ below 1."),
                "No TD answer: the data loops for ever, and γ = 1",
            )
            draw_footnote(painter, box, *wordings, colour=theme.palette().warning)
        elif layout.left_out is None:
            draw_footnote(painter, box, f"{key}    {answers}", key)
        else:
            part = "one state's neighbours" + f" ({layout.left_out:,} more)" * bool(layout.left_out)
            moving = part + self.hint(": click one to go there")
            draw_footnote(painter, box, f"{moving}    {key}", f"{part}    {key}", moving, part)

    def _state_at(self, at: QPointF) -> int | None:
        if not self.prepared.episodes:
            return None
        node = (layout := self.graph()).node_at(at)
        shown = node in self._nodes_shown(layout) and node != self.scene.environment.end
        return node if shown else None

    def _about(self, state: int) -> list[Line]:
        td, mc = self.prepared.td, self._mc
        return [
            Line(self.scene.environment.states[state]),
            Line(f"Batch TD(0): {self.value_text(td.values[state])}", td.learner),
            Line(f"Batch Monte-Carlo: {self.value_text(mc.values[state])}", mc.learner),
        ]

    def readout(self, at: QPointF) -> Sequence[Line]:
        if (state := self._state_at(at)) is not None:
            return self._about(state)
        network = self.prepared.network
        if not self.prepared.episodes or (link := arrow_at(self.arrows(self.graph()), at)) is None:
            return ()
        return self._about_link(link, f"Taken: {_share(network, link)}")

    def _about_link(self, link: int, amount: str) -> list[Line]:
        environment = self.scene.environment
        end_name = (environment.drawing.end_name,)
        return link_readout(self.prepared.network, link, environment.states, end_name, amount)

    def press(self, at: QPointF) -> None:
        choose_state(self, self._state_at(at))

    def describe(self) -> str:
        inference = self.prepared
        if not inference.episodes:
            return _NOTHING_YET
        network, names = inference.network, self.scene.environment.states
        links = np.flatnonzero(network.amounts)[:MOST_DESCRIBED].tolist()
        said = [self._about_link(k, _share(network, k)) for k in links]
        said += map(self._about, range(min(len(names), MOST_DESCRIBED)))
        sentences = map(spoken, said)
        return ". ".join(filter(None, [self.caption.text(), inference.why_no_td, *sentences])) + "."

    def table(self) -> Table:
        inference = self.prepared
        network, names = inference.network, (*self.scene.environment.states, "")
        links, td, mc = network.links, inference.td.values.tolist(), self._mc.values.tolist()
        used = np.flatnonzero((network.amounts > 0) & (links.source != links.end))
        columns = (links.source[used], links.target[used], network.amounts[used], used)
        return [
            ("state", "next_state", "count", "reward", "batch TD(0)", "batch Monte-Carlo"),
            *(
                (names[state], names[to], int(count), network.reward(link), td[state], mc[state])
                for state, to, count, link in zip(*(c.tolist() for c in columns), strict=True)
            ),
        ]


def _number(name: str, answer: Answer, state: int, decimals: int) -> Number:
    colour = theme.learner_colour(answer.learner) if answer.learner else theme.palette().ink
    return Number(f"{name} {figure(answer.values[state], decimals)}", colour)


def _share(network: Network, link: int) -> str:
    departures = network.amounts[network.leaving(int(network.links.source[link]))].sum()
    return f"{network.amounts[link]:,.0f}/{departures:,.0f}"


def _share_label(network: Network, link: int) -> str:
    return _label(network, link, _share(network, link))


def _count_label(network: Network, link: int) -> str:
    return _label(network, link, f"{network.amounts[link]:,.0f}")


@cache
def _sample_wording(amount: str) -> Wording:
    return partial(_label, amount=amount)


def _label(network: Network, link: int, amount: str) -> str:
    return "start " * bool(network.links.source[link] == network.links.end) + amount
