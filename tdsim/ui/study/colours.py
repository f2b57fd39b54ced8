"""Colours for ordered settings, derived from the theme's palette."""

from PySide6.QtGui import QColor

from tdsim.engine.study.charts import Chart, Curve
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import ColourScale

MOST_NAMED = 48  # curves in a chart
_SHARED_SHADES = 24  # of more curves, neighbours share a shade and are painted together


def ramp() -> tuple[str, ...]:
    """Violet, blue, green, gold. It grows lighter throughout, so its order needs no hue."""
    colours = theme.palette()
    blue, _, green, _ = colours.learners
    if QColor(colours.card).lightness() > 127:
        gold = theme.blend(colours.signed[1], colours.learners[1], 0.8)
        return colours.heat[-1], blue, theme.blend(green, colours.signed[3], 0.65), gold
    violet = theme.blend(colours.heat[2], colours.heat[3], 0.6)
    gold = theme.blend(colours.signed[0], colours.ink, 0.85)
    return violet, theme.blend(blue, violet, 0.75), green, gold


def colour_of(chart: Chart, curve: Curve) -> str:
    """A method keeps its learner's colour, in shades; a chart of one method uses the ramp."""
    own = theme.learner_colour(curve.series) if curve.series else theme.palette().ink
    if curve.rank is None:
        return own
    shades = ramp()
    if chart.curves[0].series != chart.curves[-1].series:
        shades = (theme.faint(own, 0.55), own, theme.blend(own, theme.palette().ink, 0.55))
    rank = curve.rank
    if len(chart.curves) > MOST_NAMED:
        rank = round(rank * _SHARED_SHADES) / _SHARED_SHADES
    return ColourScale(shades, 0, 1).colour(rank)


def text_colour(chart: Chart, curve: Curve) -> str:
    """A pale curve's own colour would be hard to read."""
    return theme.blend(colour_of(chart, curve), theme.palette().ink, 0.85)
