"""Each cue's trace at the event, against γλ: which of them takes the blame."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.blame import Blame
from tdsim.model.documents.scene import Scene
from tdsim.ui.plotting.charting import fill, first_fitting, write
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px


def add_blame(plot: Plot, scene: Scene, blame: Blame, colours: Mapping[int, str]) -> None:
    """The cues' curves, the γλ at which they tie, and the learner's own γλ."""
    decay, ink = scene.gamma * scene.learner.lam, theme.palette().ink
    if (tie := blame.crossing) is not None:
        plot.vertical(tie, theme.pen(ink))
        # Away from the learner's own line, or it would be read as that one's.
        anchor = (float(decay > tie or tie > 0.75), 0.0)
        plot.text((tie, plot.axes[1].high), f"tie at {tie:.3f}", ink, anchor, bold=True)
    plot.vertical(decay, theme.pen(theme.learner_colour(scene.chosen), theme.MEDIUM))
    for state, colour in colours.items():
        name = scene.environment.states[state]
        plot.curve(blame.decays, blame.traces[:, state], theme.pen(colour, theme.THICK), name)


def paint_banners(
    painter: QPainter, plot: Plot, scene: Scene, blame: Blame, colours: Mapping[int, str]
) -> None:
    """Above the plot: which cue takes the blame on either side of the tie."""
    tie = 1 if blame.crossing is None else blame.crossing
    edges = plot.x_of(np.array([0, tie, 1])).clip(*plot.across.pixels)
    for state, left, right in zip((blame.before, blame.after), edges, edges[1:], strict=False):
        name, banner = scene.environment.states[state], QRectF(left, 0, right - left, px(20))
        fill(painter, [banner], theme.faint(colours[state], 0.18))
        wordings = f"{name} takes the blame", f"blame: {name}", name
        text = first_fitting(banner.width() - px(8), *wordings, bold=True)
        write(painter, banner.center(), text, colours[state], bold=True)
