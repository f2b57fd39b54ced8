"""The lessons and lectures that come with tdsim."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tdsim.files.places import resource
from tdsim.model.errors import InputError
from tdsim.model.parameters import Choice


class Listing(NamedTuple):
    number: int
    name: str
    title: str
    summary: str
    pages: int
    path: Path
    topic: str


@cache
def course() -> tuple[Listing, ...]:
    return _listings("lesson", "pages")


@cache
def lectures() -> tuple[Listing, ...]:
    return _listings("lecture", "slides")


def _listings(kind: str, parts: str) -> tuple[Listing, ...]:
    """From files named like `04-td0.tdsim`. They are only skimmed: checking them takes longer."""
    import tomllib  # off the launch path

    listings = []
    for path in sorted(resource(f"{kind}s").glob("*.tdsim")):
        number, name = path.stem.split("-", 1)
        table = tomllib.loads(path.read_text(encoding="utf-8"))[kind]
        summary, pages = table["summary"], len(table[parts])
        topic = table.get("topic", "More lessons")
        listings.append(Listing(int(number), name, table["title"], summary, pages, path, topic))
    return tuple(listings)


def find_lesson(name: str) -> Path:
    """By its name or its number; or a lesson file of the user's own."""
    if name.lower().endswith(".tdsim"):
        return Path(name)
    by_number = {str(each.number): each.name for each in course()}
    paths = {each.name: each.path for each in course()}
    return paths[Choice("lesson", "", tuple(paths)).check(by_number.get(name, name))]


def find_page(name: str) -> tuple[Path, int | None]:
    """A lesson and, if the name ends like `5.4` or `race.4`, its page, counted from 1."""
    if not (parts := re.fullmatch(r"([\w-]+)\.([0-9]{1,6})", name)):
        return find_lesson(name), None
    path, page = find_lesson(parts[1]), int(parts[2])
    listing = next(each for each in course() if each.path == path)
    if not 1 <= page <= listing.pages:
        raise InputError(f"lesson {listing.number} has pages 1 to {listing.pages}, not {page}")
    return path, page


def find_lecture(name: str) -> Path:
    """By its name; or a lecture file of the user's own."""
    paths = {each.name: each.path for each in lectures()}
    if name not in paths and (name.lower().endswith(".tdsim") or Path(name).is_file()):
        return Path(name)
    return paths[Choice("lecture", "", tuple(paths)).check(name)]
