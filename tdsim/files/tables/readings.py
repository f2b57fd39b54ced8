"""Text that can be read in more than one way, and how a user chooses between the ways."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tdsim.model.errors import InputError

Choices = Mapping[str, str]

LITERAL = "literal"  # an order: states and rewards as CSV, whatever the names look like
# Each setting's values; any text where none are listed.
SETTINGS: dict[str, tuple[str, ...]] = {
    "order": (),
    "lines": ("episodes", "steps"),
    "numbered": ("yes", "no"),
    "semicolons": ("episodes", "steps"),
    "last": ("ends", "cut-off"),
    "rewards": ("leaving", "arriving"),
    "repeats": ("same", "new"),
    "mark": ("decimal", "thousands"),
    "lookalikes": ("same", "different"),
    "closing": ("ends", "states"),
    "names": ("states",),
    "others": ("ignored",),
    "sheet": (),
}
_SET_LINE = re.compile(r"^# set ((?:[a-z_]+=\S+[ \t]*)+)(?:\r?\n|$)", re.M)
_SET_WITHIN = 10_000  # characters


class Reading(NamedTuple):
    meaning: str
    choices: Choices


class Ambiguous(InputError):
    """The text has several sensible readings, and only its author knows which is meant."""

    def __init__(self, cause: str, readings: Sequence[Reading], line: int | None = None) -> None:
        super().__init__(cause, line)
        self.readings = tuple(readings)

    def __str__(self) -> str:
        ways = (
            " ".join(f"--set {name}={value}" for name, value in choices.items()) + f" ({meaning})"
            for meaning, choices in self.readings
        )
        first = ", ".join(f"{name}={value!r}" for name, value in self.readings[0].choices.items())
        choose = "choose" if self.readings[1:] else "otherwise choose"
        return f"{self.problem}; {choose} {' or '.join(ways)}; Python takes keywords, as in {first}"


def either(cause: str, setting: str, *meanings: str, line: int | None = None) -> Ambiguous:
    """`meanings` are those of the setting's values, in order."""
    values = zip(meanings, SETTINGS[setting], strict=True)
    return Ambiguous(cause, [Reading(meaning, {setting: value}) for meaning, value in values], line)


def takes_names_as_written(choices: Choices) -> bool:
    """Whether the user has said that odd names, such as `Total` or `…`, are states."""
    return "names" in choices or choices.get("order") == LITERAL


def setting_as_text(name: str, value: object) -> str:
    try:
        return str(value).strip()
    except ValueError as error:  # Python refuses to write thousands of digits
        raise InputError(f"{name} is far too large a number") from error


def check_choices(given: Mapping[str, object], others: Sequence[str] = ()) -> Choices:
    """`others` are further names that may be set, to any text."""
    choices = {
        name.replace("-", "_"): setting_as_text(name, value) for name, value in given.items()
    }
    for name, value in choices.items():
        if name not in SETTINGS and name not in others:
            known = ", ".join([*others, *SETTINGS])
            raise InputError(f"there is no parameter {name!r:.40}; there are {known}")
        if (allowed := SETTINGS.get(name)) and value not in allowed:
            raise InputError(f"{name} must be {' or '.join(allowed)}, not {value!r:.40}")
    return choices


def choices_in(text: str) -> Choices:
    """The choices made in comments near the top, such as `# set lines=steps`."""
    words = " ".join(_SET_LINE.findall(text, 0, _SET_WITHIN)).split()
    pairs = (word.partition("=") for word in words)
    made = {name: value for name, _, value in pairs if name in (*SETTINGS, "done")}
    return check_choices(made, ["done"])


def with_choices(text: str, choices: Choices) -> str:
    """`text` under a comment that makes `choices` part of it, with any that it had."""
    made = {**choices_in(text), **choices}
    words = [f"{name}={value.replace(' ', '')}" for name, value in made.items() if name != "sheet"]
    if not choices or not words:
        return text
    rest = _SET_LINE.sub("", text[:_SET_WITHIN]) + text[_SET_WITHIN:]
    return f"# set {' '.join(words)}\n{rest}"
