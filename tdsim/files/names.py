"""The names of states and actions, as people and spreadsheets spell them."""

import re
import unicodedata

from tdsim.model.errors import LimitError
from tdsim.model.limits import MAX_STATES

_WHOLE_WITH_DECIMALS = re.compile(r"(-?\d+)[.,]0+")
_NEGATIVE = re.compile(r"[−–](?=[\d.,]+$)")


def tidy(name: str) -> str:
    """Without the differences that nobody can see."""
    visible = name.replace("\u200b", "").replace("\ufeff", "")
    name = unicodedata.normalize("NFC", " ".join(visible.split()))
    return f"-{name[1:]}" if _NEGATIVE.match(name) else name


def identity(name: str) -> str:
    """A column of whole numbers with a gap in it is often saved as 1.0, 2.0…, and means 1, 2…"""
    whole = _WHOLE_WITH_DECIMALS.fullmatch(name)
    return whole[1] if whole else name


class Names(dict[str, int]):
    """Numbers each name as it is looked up. The empty name is number 0."""

    def __init__(self) -> None:
        self.spelled = [""]
        self._numbers = {"": 0}

    def __missing__(self, cell: str) -> int:
        name = tidy(cell)
        number = self[cell] = self._numbers.setdefault(identity(name), len(self.spelled))
        if number == len(self.spelled):
            self.spelled.append(name)
        elif name == identity(name):
            self.spelled[number] = name
        return number


def too_many_states() -> LimitError:
    return LimitError(f"there are more than {MAX_STATES:,} states, which is the limit")
