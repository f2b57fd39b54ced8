"""Add tdsim to the desktop's applications, and let it open .tdsim files."""

import argparse

from tdsim.files.shortcuts import add_shortcut, remove_shortcut


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it away again")


def execute(options: argparse.Namespace) -> None:
    if not options.remove:
        print(*(f"Wrote {path}" for path in add_shortcut()), sep="\n")
    elif removed := remove_shortcut():
        print(*(f"Removed {path}" for path in removed), sep="\n")
    else:
        print("There is no shortcut to remove.")
