"""Draw the window, or one panel as a figure, into a PNG, SVG or PDF file, without a display."""

import argparse
import re
from pathlib import Path

from tdsim.cli.launch import add_source, chosen_source
from tdsim.model.errors import InputError

_SMALLEST_WINDOW, _SMALLEST_PANEL, _LARGEST = (1000, 550), (400, 250), (7680, 4320)


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser, "SCENE", "a scene, study, lesson or lecture (.tdsim)")
    parser.add_argument(
        "--page",
        type=int,
        metavar="P",
        help="a page or a slide (default: 1; in a PDF, every slide)",
    )
    parser.add_argument(
        "--revealed", action="store_true", help="the page after its question is run"
    )
    parser.add_argument("--panel", metavar="NAME", help="such as error; for a study, figure")
    parser.add_argument("--size", metavar="WxH", help="default: 1600x900, or 900x560 for a panel")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.png|svg|pdf")


def execute(options: argparse.Namespace) -> None:
    from tdsim.ui.app.system import require_qt

    if options.panel is None:
        size = _parse_size(options.size or "1600x900", _SMALLEST_WINDOW)
    else:
        size = _parse_size(options.size or "900x560", _SMALLEST_PANEL)
    source, page = chosen_source(options)
    if page and options.page not in (None, page):
        raise InputError(f"--lesson names page {page}, but --page names {options.page}")
    if options.output.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"-o must name a .svg, .png or .pdf file, not {options.output}")
    require_qt(display=False)
    from tdsim.ui.app.rendering import render

    render(
        options.output,
        size,
        source,
        panel=options.panel,
        page=page or options.page,
        revealed=options.revealed,
        dark=options.theme == "dark",
        present=options.present,
    )


def _parse_size(text: str, smallest: tuple[int, int]) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text.strip())
    width, height = map(int, match.groups()) if match else (0, 0)
    if not (smallest[0] <= width <= _LARGEST[0] and smallest[1] <= height <= _LARGEST[1]):
        low, high = ("{}x{}".format(*size) for size in (smallest, _LARGEST))
        raise InputError(f"--size must be WIDTHxHEIGHT, from {low} to {high}, not {text!r:.60}")
    return width, height
