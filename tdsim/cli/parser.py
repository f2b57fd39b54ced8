"""The parser of every command's arguments."""

import argparse
from typing import NoReturn

from tdsim.model.errors import InputError


class Parser(argparse.ArgumentParser):
    """Complains in one line, as the rest of the program does."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")
