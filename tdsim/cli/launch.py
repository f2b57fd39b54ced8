"""Open the simulator of Monte-Carlo and temporal-difference learning."""

import argparse

from tdsim.cli.options import Parser


def configure(parser: Parser) -> None:
    """The window takes no options."""


def execute(options: argparse.Namespace) -> int:
    from tdsim.ui.system import require_qt

    require_qt(display=True)
    from tdsim.ui.app import open_window

    return open_window()
