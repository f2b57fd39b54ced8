"""The command line: one file for each command."""

import argparse
import errno
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from tdsim.cli import launch
from tdsim.model.errors import InputError, LeftOutWarning
from tdsim.model.notation.direction import in_order_written

COMMANDS = ("list", "solve", "run", "sweep", "check", "homework", "mark", "render", "shortcut")


class Parser(argparse.ArgumentParser):
    """Complains in one line, as the rest of the program does."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def print_problem(problem: str) -> None:
    print(in_order_written(f"tdsim: {problem}"), file=sys.stderr)


def main(
    arguments: Sequence[str] | None = None, complain: Callable[[str], None] = print_problem
) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows could not take λ otherwise
    warnings.simplefilter("ignore", LeftOutWarning)  # commands print it as a note
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in COMMANDS:
        command = _command(words[0])
        parser = Parser(f"tdsim {words.pop(0)}", description=command.__doc__)
    else:
        command, parser = launch, _main_parser(words)
    command.configure(parser)
    try:
        try:
            return _execute(command, parser.parse_args(words, argparse.Namespace(notes=[])))
        finally:
            if sys.stdout:
                sys.stdout.flush()  # now, while a failure can still be reported
    except InputError as error:
        complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        if error.errno != errno.EPIPE:
            complain(f"the output could not be written: {error.strerror}")
        if sys.stdout:  # or Python would try the rest again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _execute(command: ModuleType, options: argparse.Namespace) -> int:
    status = int(command.execute(options) or 0)
    for note in options.notes:  # only now, so that a failure is one message
        print(in_order_written(note), file=sys.stderr if options.json else sys.stdout)
    return status


def _command(name: str) -> ModuleType:
    """Imported only when needed, to keep the launch quick."""
    return import_module(f"{__name__}.{'listing' if name == 'list' else name}")


def _main_parser(words: Sequence[str]) -> Parser:
    listed = COMMANDS if any(word.startswith(("-h", "--h")) for word in words) else ()
    commands = "\n".join(f"  {name:10}{_command(name).__doc__}" for name in listed)
    return Parser(
        "tdsim",
        description=launch.__doc__,
        epilog=f"commands, each with its own --help:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
