"""The command line: one file for each command."""

import argparse
import sys
from collections.abc import Sequence

from tdsim.cli import launch, listing, render, run, solve, sweep
from tdsim.cli.options import Parser
from tdsim.model.errors import InputError

COMMANDS = {"list": listing, "solve": solve, "run": run, "sweep": sweep, "render": render}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in COMMANDS:
        command = COMMANDS[words[0]]
        parser = Parser(f"tdsim {words.pop(0)}", description=command.__doc__)
    else:
        command, parser = launch, _main_parser()
    command.configure(parser)
    try:
        return int(command.execute(parser.parse_args(words)) or 0)
    except InputError as error:
        print(f"tdsim: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 1


def _main_parser() -> Parser:
    commands = "\n".join(f"  {name:8}{command.__doc__}" for name, command in COMMANDS.items())
    return Parser(
        "tdsim",
        description=launch.__doc__,
        epilog=f"commands, each with its own --help:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
