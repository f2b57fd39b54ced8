"""Any environment: its process as a graph, or without one, the episodes themselves."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.links import Network, end_names, true_network
from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Process
from tdsim.ui.panels.common.choosing import choose_state
from tdsim.ui.panels.common.experience import ExperienceView
from tdsim.ui.panels.common.learning import Landmarks, StatePlace
from tdsim.ui.panels.graph.arranging import Arranging
from tdsim.ui.panels.graph.episode_list import EpisodeList
from tdsim.ui.panels.graph.geometry import Box
from tdsim.ui.panels.graph.labels import link_readout, sample_labels
from tdsim.ui.panels.graph.layout import Layout, Room, as_arranged, point, rectangle, whole_graph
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
from tdsim.ui.theme.painting import Line, draw_rounded, draw_text, elided
from tdsim.ui.theme.theme import px

_RECENT = 50  # steps
_KEY = "on arrows: chance and reward"


class GraphView(ExperienceView):
    def build(self) -> None:
        super().build()
        self._arranging = Arranging(self, self._arrangeable)

    @staticmethod
    def prepare(frame: Frame) -> Network | None:
        environment = frame.scene.environment
        if environment.process is None:
            return None
        return true_network(environment, environment.phase_of(frame.number))

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        environment = scene.environment
        if environment.process is None:
            return 1.0, 1.3
        count = environment.process.end
        return (1.0, 1.3) if count < 3 else (1.5, 1.5) if count < 5 else (1.6, 2.1)

    @property
    def _process(self) -> Process:
        assert self.scene.environment.process
        return self.scene.environment.process

    @property
    def _end_names(self) -> tuple[str, ...]:
        return end_names(self.scene.environment)

    @property
    def _latest(self) -> int:
        """The link that the agent came by."""
        return int(self.prepared.links.of_row[self.frame.rows[self.frame.step]])

    def graph(self) -> Layout:
        network: Network = self.prepared
        scene, links = self.scene, network.links
        size = complex(self.surface.width(), self.surface.height() - px(FOOTNOTE_HEIGHT))
        names, sample = self._process.states, widest_value(scene)
        look, labels = theme.current(), sample_labels(network, _chance)
        room = Room(size, names, len(scene.learners), sample, look, self._end_names, labels)
        here, before = int(links.target[self._latest]), int(links.source[self._latest])
        return (
            self._arranging.layout
            or as_arranged(scene.environment, links, room)
            or whole_graph(scene.environment, links, room, hidden=True)
            or neighbourhood(network, room, before if here >= links.end else here, self._latest)
        )

    def _arrangeable(self) -> tuple[Layout, tuple[str, ...]] | None:
        """A user's own process, if all of it is on show."""
        if self.prepared is None or self.scene.environment.name or self.store.locked:
            return None
        layout = self.graph()
        return (layout, self._process.states + self._end_names) if layout.left_out is None else None

    def episodes(self) -> EpisodeList:
        return EpisodeList(self.frame, QRectF(self.surface.rect()))

    def arrows(self, layout: Layout) -> dict[int, Arrow]:
        bands = tuple(band for _, band, _ in _aliases(self.scene.environment, layout))
        return arrows_of(layout, self.prepared, _chance, bands)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        if self.prepared is None:
            self.episodes().paint(painter)
            return
        layout = self.graph()
        arrows = self.arrows(layout)
        self._paint_ground(painter, box, layout)
        if latest := arrows.get(self._latest):
            draw_links(painter, layout, [latest], taken=True)
        self._paint_states(painter, layout)
        self._paint_agent(painter, layout, arrows)
        if agent := layout.nodes.get(int(self.prepared.links.target[self._latest])):
            reward, size = latest and latest.label, layout.label_size
            place_of = partial(self._state_place, layout)
            landmarks = Landmarks(place_of, rectangle(agent), reward, _free_corner(layout), size)
            self.paint_learning(painter, landmarks)

    def _state_place(self, layout: Layout, state: int) -> StatePlace | None:
        """Of hidden states that look alike, the one that was visited last."""
        observed, end = self.scene.environment.observed, self._process.end
        nodes = [node for node in layout.nodes if node < end and observed[node] == state]
        visited = self._process.target[self.frame.rows[: self.frame.step][-_RECENT:]].tolist()
        node = next((each for each in reversed(visited) if each in nodes), min(nodes, default=None))
        if node is None:
            return None
        box = rectangle(layout.nodes[node])
        below = QPointF(box.center().x(), box.bottom() + px(layout.label_size * 0.5))
        return StatePlace(box, below, roundness=0.3)

    def _paint_ground(self, painter: QPainter, box: QRectF, layout: Layout) -> None:
        self._paint_aliases(painter, layout)
        draw_links(painter, layout, arrows := self.arrows(layout).values())
        for node, end in layout.nodes.items():
            if node >= self._process.end:
                draw_end(painter, layout.card, end, node - self._process.end)
        if layout.left_out is None:
            inside = "    in states: each learner's estimate" * bool(layout.card.rows)
            cramped = not all(arrow.label for arrow in arrows)
            key = _KEY + self.hint(" (point to those without)") * cramped
            movable = self.hint("    drag a state to move it") * (not self.scene.environment.name)
            draw_footnote(
                painter, box, key + inside + movable, key + movable, key + inside, key, _KEY
            )
        else:
            part = f"near the agent: {sum(node < self._process.end for node in layout.nodes)} of "
            part += f"{self._process.end:,} states"
            more = f" ({layout.left_out:,} more next to it)" * bool(layout.left_out)
            draw_footnote(painter, box, f"{part}{more}    {_KEY}", part + more, part)

    def _paint_aliases(self, painter: QPainter, layout: Layout) -> None:
        colours, font = theme.palette(), theme.font(layout.label_size)
        for name, band, note in _aliases(self.scene.environment, layout):
            draw_rounded(painter, rectangle(band), px(12), colours.grid)
            for line, text in ((-0.6, "seen as one:"), (0.6, name)):
                at = point(note + 1j * line * px(layout.label_size))
                draw_text(painter, at, elided(text, font, band.size.real), font, colours.ink)

    def _paint_states(self, painter: QPainter, layout: Layout) -> None:
        environment, (levels, scale) = self.scene.environment, self.trace_colours()
        for node, box in layout.nodes.items():
            if node >= self._process.end:
                continue
            state = environment.observed[node]
            numbers = [
                Number(self.value_text(track.values[state], 2), theme.learner_colour(number))
                for number, track in self.frame.tracks.items()
            ]
            name, tint = self._process.states[node], scale.colour(levels[state])
            chosen = environment.states[state] == self.scene.state
            draw_card(painter, layout.card, box, name, numbers, tint, chosen=chosen)

    def _paint_agent(self, painter: QPainter, layout: Layout, arrows: dict[int, Arrow]) -> None:
        """A ring that travels along the arrow, and then frames the state."""
        if self.motion.glide < 1 and (arrow := arrows.get(self._latest)):
            place = arrow.curve[round(self.motion.glide * (len(arrow.curve) - 1))]
            self.draw_agent(painter, point(place), px(9))
        elif box := layout.nodes.get(int(self.prepared.links.target[self._latest])):
            painter.setPen(theme.pen(theme.palette().ink, theme.THICK + 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            outline = rectangle(box).adjusted(-px(2), -px(2), px(2), px(2))
            painter.drawRoundedRect(outline, px(9), px(9))

    def state_at(self, at: QPointF) -> int | None:
        if self.prepared is None:
            return self.episodes().state_at(at)
        node = self.graph().node_at(at)
        if node is None or node >= self._process.end:
            return None
        return int(self.scene.environment.observed[node])

    def readout(self, at: QPointF) -> Sequence[Line]:
        if lines := super().readout(at):
            return lines
        if self.prepared is None or (link := arrow_at(self.arrows(self.graph()), at)) is None:
            return ()
        chance = f"Chance: {self.prepared.amounts[link]:.4g}"
        return link_readout(self.prepared, link, self._process.states, self._end_names, chance)

    def press(self, at: QPointF) -> None:
        choose_state(self, self.state_at(at))


def _free_corner(layout: Layout) -> QPointF:
    """The top corner that is farther from every state."""
    corners = (complex(layout.bounds.size.real), 0j)
    return point(max(corners, key=lambda c: min(abs(c - b.centre) for b in layout.nodes.values())))


def _chance(network: Network, link: int) -> str:
    chance = network.amounts[link]
    percent = f"{100 * chance:.3g}%" if chance >= 0.001 else "<0.1%"
    if network.links.source[link] != network.links.end:
        return percent
    return "start" if np.isclose(chance, 1) else f"start {percent}"


@lru_cache(maxsize=8)
def _aliases(environment: Environment, layout: Layout) -> list[tuple[str, Box, complex]]:
    """For states that are seen as one: that name, a band around them and a place to say so."""
    groups: dict[int, list[int]] = {}
    for node in layout.nodes if environment.seen_as else ():
        groups.setdefault(int(environment.observed[node]), []).append(node)
    aliases = []
    for state, group in groups.items():
        band = QRectF()
        for node in group:
            band |= rectangle(layout.nodes[node]).adjusted(-px(6), -px(6), px(6), px(6))
        others = (rectangle(box) for node, box in layout.nodes.items() if node not in group)
        if len(group) > 1 and not any(band.intersects(other) for other in others):
            first, second = (layout.nodes[node].centre for node in group[:2])
            around = Box(
                complex(band.center().x(), band.center().y()), complex(band.width(), band.height())
            )
            aliases.append((environment.states[state], around, (first + second) / 2))
    return aliases
