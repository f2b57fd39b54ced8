"""An axis of a few named places, where every name matters."""

from collections.abc import Sequence

import numpy as np

from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import width_of
from tdsim.ui.drawing.scales import Ticks
from tdsim.ui.drawing.theme import px
from tdsim.ui.views.parts.axes import Axis

_SHORT_NAME = 5  # letters: a longer one at the axis's end is given room to overhang


class _NamedAxis(Axis):
    def ticks(self, pixels: float, each: float) -> Ticks:
        """Before any name is cut or left out, they borrow room, and then take turns on two rows."""
        usual = super().ticks(pixels, each)
        if [text.replace("\n", " ") for _, text in usual] == list(self.names):
            return usual
        pitch = pixels / (self.high - self.low)
        halves = np.array([width_of(name, theme.font(theme.SMALL + 1)) for name in self.names]) / 2
        if halves[-1] <= (self.high - len(halves) + 1) * pitch + px(8):
            for rows in (1, 2):
                if (halves[rows:] + halves[:-rows] + px(12) <= rows * pitch).all():
                    return [(i, "\n" * (i % rows) + name) for i, name in enumerate(self.names)]
        return usual


def named_axis(label: str, names: Sequence[str]) -> Axis:
    overhang = 0.4 * (len(names[-1]) > _SHORT_NAME)
    return _NamedAxis(label, -0.5, len(names) - 0.5 + overhang, names=names)
