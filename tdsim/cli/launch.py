"""Open the simulator of Monte-Carlo and temporal-difference learning."""

import argparse
import gc
from pathlib import Path

from tdsim.files.course import find_lecture, find_page
from tdsim.model.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser, "FILE", "a .tdsim file, or a table of episodes or outcomes")
    parser.add_argument("--version", action="store_true", help="show the version and exit")


def add_source(parser: argparse.ArgumentParser, name: str, meaning: str) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", type=Path, metavar=name, help=meaning)
    source.add_argument(
        "--lesson", metavar="NAME", help="a lesson from 'tdsim list', or a page such as 5.4"
    )
    source.add_argument("--lecture", metavar="NAME", help="a lecture from 'tdsim list', or a file")
    parser.add_argument("--present", action="store_true", help="large type, for a projector")


def chosen_source(options: argparse.Namespace) -> tuple[Path | None, int | None]:
    """The file, and the page if one was named."""
    if options.lesson is not None:
        return find_page(options.lesson)
    if options.lecture is not None:
        return find_lecture(options.lecture), None
    path: Path | None = options.file
    if path and not path.exists():
        raise InputError(f"{path} is neither a file nor a command (see 'tdsim --help')")
    return path, None


def execute(options: argparse.Namespace) -> int:
    if options.version:
        from importlib.metadata import version  # slow to import

        print(f"tdsim {version('tdsim')}")
        return 0

    from tdsim.ui.app.system import require_qt

    source, page = chosen_source(options)
    gc.disable()  # the window collects when it is safe to; before that, it only slows imports
    require_qt(display=True)
    from tdsim.ui.app.launch import open_window

    return open_window(source, page, present=options.present)
