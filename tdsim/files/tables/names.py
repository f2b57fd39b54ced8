"""The names of states and actions, as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from tdsim.model.errors import LimitError
from tdsim.model.limits import MAX_STATES

_WITH_DECIMALS = re.compile(r"-?\d{1,15}[.,](0{1,2}|0{4,}|\d+e[-+]\d\d)")
_NEGATIVE = re.compile(r"[−–](?=[\d.,]+$)")


def tidy(name: str) -> str:
    """Without the differences that nobody can see."""
    visible = name.replace("\u200b", "").replace("\ufeff", "")
    name = unicodedata.normalize("NFC", " ".join(visible.split()))
    return f"-{name[1:]}" if _NEGATIVE.match(name) else name


def name_in(cell: str) -> str:
    """Programs often save a column of whole numbers as 1.0, 2.0…, and mean 1, 2…"""
    name = tidy(cell)
    if _WITH_DECIMALS.fullmatch(name) and (number := float(name.replace(",", "."))).is_integer():
        return str(int(number))
    return name


class Names(dict[str, int]):
    """Numbers each cell's name as it is looked up. The empty name is number 0."""

    def __init__(self) -> None:
        self.spelled = [""]
        self._numbers = {"": 0}

    def __missing__(self, cell: str) -> int:
        name = name_in(cell)
        number = self[cell] = self._numbers.setdefault(name, len(self.spelled))
        if number == len(self.spelled):
            self.spelled.append(name)
        return number


def too_many_states() -> LimitError:
    return LimitError(f"there are more than {MAX_STATES:,} states, which is the limit")


def misspelled_ends(states: Iterable[str], next_states: Sequence[str]) -> Iterator[tuple[int, str]]:
    """A slip in a next state's name would quietly make it terminal. Where, and the complaint."""
    left = set(states)
    by_looks = {_looks(state): state for state in sorted(left)}
    for index, name in enumerate(next_states):
        if name and name not in left and (meant := by_looks.get(_looks(name))):
            yield index, f"{name!r} is nearly {meant!r}; spell it the same, or clearly apart"


def note_on_lookalikes(states: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for state in states:
        if (other := first.setdefault(_looks(state), state)) != state:
            return [f"{other!r} and {state!r} were taken as different states."]
    return []


def _looks(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
