"""Checks a TOML table's shape, and says in plain words which field is wrong."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tdsim.files.text import about
from tdsim.model.errors import InputError

Item = TypeVar("Item")


class Fields(BaseModel):
    """In a file, field names have hyphens where these have underscores."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        allow_inf_nan=False,
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
    )

    @classmethod
    def read(cls, table: object) -> Self:
        if not isinstance(table, Mapping):
            raise InputError(f"should be a table, not {table!r:.60}")
        try:
            return cls.model_validate(dict(table))
        except ValidationError as error:
            # A mistyped name also leaves a field missing, but is the more useful complaint.
            worst = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            raise InputError(cls._complaint(worst)) from None

    @classmethod
    def _complaint(cls, problem: Mapping[str, Any]) -> str:
        parts = (
            f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]
        )
        place = "".join(parts)[1:]
        if problem["type"] == "missing":
            return f"{place} is missing"
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) > 1:
            return f"there is no field {place!r}"
        if problem["type"] == "extra_forbidden":
            known = [str(field.alias) for field in cls.model_fields.values()]
            close = get_close_matches(place, known, 1)
            hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}"
            return f"there is no field {place!r}; {hint}"
        wanted = problem["msg"].removeprefix("Input ")
        wanted = re.sub("a valid dictionary.*", "a table", wanted)
        return f"{place} {wanted[0].lower()}{wanted[1:]}, not {problem['input']!r:.60}"


def read_each(name: str, tables: Iterable[Any], read: Callable[[Any], Item]) -> tuple[Item, ...]:
    """A list of tables. A complaint names its table, as in `pages[2]`."""
    items = []
    for number, table in enumerate(tables, start=1):
        with about(f"{name}[{number}]"):
            items.append(read(table))
    return tuple(items)
