"""The names of states and actions, as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdsim.files.tables.readings import LITERAL, Choices, either
from tdsim.model.arrays import Index, Indices
from tdsim.model.errors import LimitError
from tdsim.model.limits import MAX_STATES
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.moves import in_order_met

_WITH_DECIMALS = re.compile(r"-?\d{1,15}[.,](0{1,2}|0{4,}|\d+e[-+]\d\d)")
_NEGATIVE = re.compile(r"[−–](?=[\d.,]+$)")
_END_WORD = re.compile(
    r"[(\[<]?((?i:terminal([ _]state)?|terminated?|termination|term|(the )?end(ed)?|done|stop"
    r"|end of episode|exit|goal|finish(ed)?|game[ _]?over|none|null)|T|S_?T|[⊥∎■□])[)\]>]?\.?"
)
_DIGITS = re.compile(r"\d+")
_MOST_COMPARED = 20  # ends, each with every state
_SURE_END = re.compile(r"\W?(termina|(the )?end|done|game)", re.I)


def tidy(name: str) -> str:
    """Without zero-width characters and extra spaces, and with plain accents and minuses."""
    visible = name.replace("\u200b", "").replace("\ufeff", "")
    name = unicodedata.normalize("NFC", " ".join(visible.split()))
    return f"-{name[1:]}" if _NEGATIVE.match(name) else name


def name_in(cell: str) -> str:
    """Programs often save a column of whole numbers as 1.0, 2.0…, and mean 1, 2…"""
    name = tidy(cell)
    if _WITH_DECIMALS.fullmatch(name) and (number := float(name.replace(",", "."))).is_integer():
        return str(int(number))
    return name


def without_spaces(name: str) -> str:
    """`(2, 0)` and `(2,0)` are one state."""
    return name.replace(", ", ",") if name.startswith(("(", "[")) else name


def is_end_word(name: str) -> bool:
    return bool(_END_WORD.fullmatch(name.strip()))


def is_sure_end(name: str) -> bool:
    """Such as `terminal`, but not `goal` or `T`, which an episode might pass through."""
    return is_end_word(name) and bool(_SURE_END.match(name))


class Names(dict[str, int]):
    """Numbers each cell's name as it is looked up. The empty name is number 0."""

    def __init__(
        self, read: Callable[[str], str] = name_in, choices: Choices | None = None
    ) -> None:
        self.spelled = [""]
        self.respelled = False  # two spellings were taken for one name
        self._numbers = {"": 0}
        self._read = read
        self._key: Callable[[str], str] = without_spaces
        if choices and choices.get("order") == LITERAL:
            self._key = str
        elif choices and choices.get("lookalikes") == "same":
            self._key = lambda name: without_spaces(_comparable(name) if len(name) > 2 else name)

    def __missing__(self, cell: str) -> int:
        name = self._read(str(cell))
        number = self[cell] = self._numbers.setdefault(self._key(name), len(self.spelled))
        if number == len(self.spelled):
            self.spelled.append(name)
        self.respelled |= name != self.spelled[number]
        return number


def renumbered(names: Sequence[str], codes: NDArray[Any]) -> tuple[tuple[str, ...], Indices]:
    """The names that `codes` use, in the order met, and new codes. The empty name's is the last."""
    used = [code for code in in_order_met(codes).tolist() if code]
    numbers = np.full(len(names), len(used), Index)
    numbers[used] = np.arange(len(used))
    return tuple(names[code] for code in used), numbers[codes]


def with_actions(
    environment: Environment, names: Sequence[str], codes: NDArray[Any]
) -> Environment:
    """`codes` are numbers into `names`, one for each row of the tape; 0 is no action."""
    used, codes = renumbered(names, codes)
    return replace(environment, action_names=used, action_of_row=codes) if used else environment


def too_many_states() -> LimitError:
    return LimitError(f"there are more than {MAX_STATES:,} states, which is the limit")


def misspelled_ends(states: Iterable[str], next_states: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The index of each end that is a state's name in another case, and the complaint."""
    left = set(states)
    by_looks = {_comparable(state): state for state in sorted(left)}
    for index, name in enumerate(next_states):
        if name and name not in left and (meant := by_looks.get(_comparable(name))):
            yield index, f"{name!r} is nearly {meant!r}; spell it the same, or clearly apart"


def near_misses(next_states: Iterable[str], states: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each end whose name is close to a state's, with that state. `s4` beside `s3` is not."""
    by_letters = {_DIGITS.sub("", state): state for state in states}
    ends = (name for name in next_states if not is_end_word(name))
    unlike = (end for end in ends if _DIGITS.sub("", end) not in by_letters)
    for end in islice(unlike, _MOST_COMPARED):
        for close in get_close_matches(_DIGITS.sub("", end), by_letters, 1, cutoff=0.75):
            yield end, by_letters[close]


def lookalikes_among(states: Iterable[str]) -> Iterator[tuple[str, str]]:
    first: dict[str, str] = {}
    for state in states:
        if (other := first.setdefault(_comparable(state), state)) != state:
            yield other, state


def note_on_lookalikes(states: Iterable[str], choices: Choices) -> list[str]:
    """`A` and `a` are two states, but `Home` and `home` may be a slip."""
    pairs = [*lookalikes_among(states)]
    for one, other in pairs:
        if len(one) > 2 and "lookalikes" not in choices and choices.get("order") != LITERAL:
            cause = f"{one!r} and {other!r} are nearly the same name"
            raise either(cause, "lookalikes", "they are one state", "they are two states")
    return [f"{one!r} and {other!r} were taken as different states." for one, other in pairs[:1]]


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
