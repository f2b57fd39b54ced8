"""The part of a network around one state, for where the whole cannot be read."""

from collections.abc import Sequence
from functools import lru_cache

from tdsim.engine.analysis.links import Network
from tdsim.ui.panels.graph.geometry import Box
from tdsim.ui.panels.graph.layout import Card, Layout, Room, card_for
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px


@lru_cache(maxsize=16)
def neighbourhood(network: Network, room: Room, focus: int, link_taken: int | None) -> Layout:
    """One state in the middle, among those that it leads to and those that lead to it."""
    links, (width, height) = network.links, (room.size.real, room.size.imag)
    taken = [] if link_taken is None else [link_taken]
    leaving, entering = network.leaving(focus).tolist(), network.entering(focus).tolist()
    came_from = [int(links.source[k]) for k in taken if links.source[k] not in (focus, links.end)]
    went_to = [k for k in taken if links.source[k] == focus]
    after = _distinct(links.target[went_to + leaving].tolist(), focus, *came_from)
    before = _distinct(came_from + links.source[entering].tolist(), focus, links.end, *after)

    size = theme.TITLE + 2 if width > px(1000) and height > px(450) else theme.SMALL
    room = room._replace(numbers=room.numbers * (height > px(110)))
    card = card_for(room, size, width * 0.25)
    fits = min(5, max(1, int((height + px(6)) // (card.height + px(6)))))
    ahead = fits if before else min(fits, (len(after) + 1) // 2)
    if not before:  # numbered states then rise from left to right, as along a chain
        after = sorted(after[: ahead + fits], reverse=True) + after[ahead + fits :]
    right, left = after[:ahead], (came_from + after[ahead:] + before[len(came_from) :])[:fits]
    inward = [k for k in entering if links.source[k] in (links.end, *left)]
    inward = [k for k in inward if links.source[k] not in after or links.source[k] == links.end]
    outward = [k for k in leaving if links.target[k] in (focus, *left, *right)]
    left_out = len(after) + len(before) - len(right) - len(left)
    columns = sorted(left), [focus], sorted(right)
    nodes, drawn = _in_columns(card, room, columns), tuple(sorted({*outward, *inward}))
    return Layout(card, Box(room.size / 2, room.size), nodes, drawn, left_out)


def _in_columns(card: Card, room: Room, columns: Sequence[list[int]]) -> dict[int, Box]:
    nodes = {}
    for side, column in enumerate(columns, start=-1):
        sizes = [card.size(room.names, node) for node in column]
        reach = (room.size.real - max((each.real for each in sizes), default=0)) / 2 - px(6)
        reach = min(reach, px(card.type_size * 26))
        pitch = min(room.size.imag / max(len(column), 1), card.height * 2)
        for row, node in enumerate(column):
            offset = complex(side * reach, pitch * (row - (len(column) - 1) / 2))
            nodes[node] = Box(room.size / 2 + offset, sizes[row])
    return nodes


def _distinct(states: Sequence[int], *but: int) -> list[int]:
    return [state for state in dict.fromkeys(states) if state not in but]
