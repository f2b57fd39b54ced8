"""Every colour, size and font."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QFont, QFontDatabase, QPen

from tdsim.files.places import resource

# Sizes are in pixels of a 1600×900 window, and scale with the real one.
DESIGN_SIZE = (1600, 900)
SMALLEST_SCALE = 0.85
# A window lower than `_NEEDED_HEIGHT` is on a scaled screen, whose pixels are large. There the
# scale may fall below `SMALLEST_SCALE`, so that three rows of panels still fit.
_SCALE_WHEN_SHORTEST, _NEEDED_HEIGHT = 0.76, 720
_HEIGHT_WHEN_ZOOMED = 540  # in scaled pixels: the least that zooming in leaves
SMALL, BODY, TITLE, FORMULA, HEADLINE = 14, 16, 18, 23, 26
SLIDE_SIZE = (800, 500)  # a slide is laid out as if the window were this small
SLIDE_TEXT, SLIDE_FORMULA, SLIDE_TITLE = 18, 21, 28
HAIRLINE, THIN, MEDIUM, THICK = 1.0, 1.6, 2.4, 3.6
GAP, PADDING, CORNER = 10, 12, 8
MARKER = 13
INK = 5  # the width of the lecturer's pen
SHADE = "#a6000000"  # around the spotlight; translucent
SIDEBAR = 296


@dataclass(frozen=True)
class Palette:
    page: str
    card: str
    ink: str
    muted: str
    axis: str
    border: str
    grid: str
    cliff: str
    accent: str
    success: str
    warning: str
    pen: str
    error: str  # these three colour a formula's terms, and the things that they stand for
    reward: str
    trace: str
    learners: tuple[str, ...]  # after Okabe and Ito, for colour-blind viewers
    heat: tuple[str, ...]  # from nothing to most
    signed: tuple[str, ...]  # from most negative to most positive


LIGHT = Palette(
    page="#f2f4f7",
    card="#ffffff",
    ink="#1b2330",
    muted="#566175",
    axis="#9aa4b4",
    border="#d6dbe3",
    grid="#eaedf2",
    cliff="#2a3345",
    accent="#0072b2",
    success="#0b7a45",
    warning="#b42318",
    pen="#e6007e",
    error="#c8143c",
    reward="#2e7d1e",
    trace="#6a3fb5",
    learners=("#0072b2", "#d55e00", "#00875f", "#b5478c"),
    heat=("#fafafd", "#d5d3ea", "#9e9ac8", "#6a51a3", "#3f007d"),
    signed=("#8c510a", "#dfb56b", "#f5f5f2", "#6cc2b7", "#01665e"),
)
DARK = Palette(
    page="#11151c",
    card="#1b212b",
    ink="#edf0f5",
    muted="#a3adbd",
    axis="#66728a",
    border="#364050",
    grid="#272f3c",
    cliff="#05070a",
    accent="#56b4e9",
    success="#5fd99b",
    warning="#ff8a80",
    pen="#ffe14d",
    error="#ff6b6b",
    reward="#9bdc6a",
    trace="#bfa8ff",
    learners=("#56b4e9", "#ff9a4a", "#3ad0a0", "#eb9fcd"),
    heat=("#202733", "#3f3870", "#6f5bb8", "#a994ea", "#e4dbff"),
    signed=("#f0c274", "#8f6526", "#272d36", "#1f8279", "#7fe0d3"),
)

# A projector washes out greys and tints.
PROJECTED = replace(
    LIGHT,
    page="#ffffff",
    ink="#000000",
    muted="#262d3a",
    axis="#5d6778",
    border="#98a1b0",
    grid="#d9dde5",
    accent="#005a96",
    learners=("#005fa3", "#c44d00", "#00754f", "#a3307a"),
)


@dataclass(frozen=True)
class Theme:
    palette: Palette = LIGHT
    scale: float = 1.0
    line_scale: float = 1.0  # on top of `scale`
    smallest_text: int = 0  # pixels; type that would shrink to fit stops here


class _Notifier(QObject):
    changed = Signal()


_current, _notifier = Theme(), _Notifier()
changed = _notifier.changed


def current() -> Theme:
    return _current


def use(theme: Theme) -> None:
    global _current
    if theme != _current:
        _current = theme
        changed.emit()


def palette() -> Palette:
    return _current.palette


def scale_for(width: int, height: int) -> float:
    """In coarse steps, so that resizing a window seldom restyles it."""
    fits = min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1])
    least = min(SMALLEST_SCALE, round(height / _NEEDED_HEIGHT * 25) / 25)
    return max(_SCALE_WHEN_SHORTEST, least, round(fits * 10) / 10)


def for_presenting(width: int, height: int, zoom: float) -> Theme:
    """At a zoom of 1, the smallest text is 20 pixels high on a 1080p screen."""
    fits = min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1])
    usual = max(min(0.95, height / _NEEDED_HEIGHT), fits * 1.17)
    scale = min(usual * zoom, height / _HEIGHT_WHEN_ZOOMED)
    return Theme(PROJECTED, round(scale * 20) / 20, line_scale=1.25)


def for_slides(width: int, height: int, zoom: float, *, dark: bool) -> Theme:
    """At a zoom of 1, no text is below 22 pixels at 1280×800."""
    scale = round(min(width / SLIDE_SIZE[0], height / SLIDE_SIZE[1]) * zoom * 20) / 20
    colours = replace(DARK, page=DARK.card) if dark else PROJECTED
    return Theme(colours, scale, smallest_text=round(SMALL * scale))


def px(size: float) -> int:
    return round(size * _current.scale)


def learner_colour(number: int) -> str:
    return palette().learners[number - 1]


@cache
def blend(colour: str, background: str, share: float) -> str:
    """The opaque colour that is `share` of `colour` and the rest `background`."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(background[1:]), strict=True)
    return "#" + "".join(f"{round(share * f + (1 - share) * b):02x}" for f, b in channels)


def faint(colour: str, share: float = 0.38) -> str:
    return blend(colour, palette().card, share)


def pinned_colour(learner: int) -> str:
    return blend(learner_colour(learner), palette().axis, 0.4)


def pen(colour: str, width: float = HAIRLINE, *, dashed: bool = False) -> QPen:
    scale = _current.scale * _current.line_scale
    return _pen(colour, 1 if width == HAIRLINE else width * scale, dashed)


@cache
def _pen(colour: str, width: float, dashed: bool) -> QPen:
    made = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        made.setCapStyle(Qt.PenCapStyle.FlatCap)
        made.setDashPattern([3.5, 2.0])
    return made


@lru_cache(maxsize=1024)
def brush(colour: str | int) -> QBrush:
    return QBrush(QColor(colour))


def font(size: float = BODY, *, bold: bool = False) -> QFont:
    return _font(text_family(), max(px(size), _current.smallest_text), bold)


def formula_font(pixels: int, *, italic: bool = False) -> QFont:
    return _font(_formula_family(), max(pixels, _current.smallest_text), False, italic)


@cache
def _font(family: str, pixels: int, bold: bool, italic: bool = False) -> QFont:
    made = QFont(family, italic=italic)
    made.setPixelSize(pixels)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    made.setFeature(QFont.Tag("calt"), 0)  # or a user's "->" would turn into an arrow
    return made


@cache
def text_family() -> str:
    """Shipped with tdsim, so that a layout that fits here fits everywhere.

    Its files are TrueType, which Qt paints several times as fast as PostScript outlines.
    """
    return [_load(file) for file in resource("fonts").glob("Inter-*.ttf")][0]  # noqa: RUF015


@cache
def _formula_family() -> str:
    """The face that ziamath typesets in, found without importing it.

    Its italic letters lie where a PDF cannot name them, so we ship them as an italic style too.
    """
    _load(resource("fonts", "STIXTwoMath-Italic.ttf"))
    package = find_spec("ziamath")
    assert package and package.origin
    return _load(Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf")


def _load(file: Path) -> str:
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))[0]
