"""The lessons that come with tdsim."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from tdsim.files.places import resource
from tdsim.model.parameters import Choice


class Listing(NamedTuple):
    number: int
    name: str
    title: str
    summary: str
    pages: int
    path: Path


@cache
def course() -> tuple[Listing, ...]:
    """From files named like `04-td0.tdsim`. They are only skimmed: checking them takes longer."""
    import tomllib  # off the launch path

    listings = []
    for path in sorted(resource("lessons").glob("*.tdsim")):
        number, name = path.stem.split("-", 1)
        lesson = tomllib.loads(path.read_text(encoding="utf-8"))["lesson"]
        summary, pages = lesson["summary"], len(lesson["pages"])
        listings.append(Listing(int(number), name, lesson["title"], summary, pages, path))
    return tuple(listings)


def find_lesson(name: str) -> Path:
    """By its name or its number; or a lesson file of the user's own."""
    if name.lower().endswith(".tdsim"):
        return Path(name)
    by_number = {str(each.number): each.name for each in course()}
    paths = {each.name: each.path for each in course()}
    return paths[Choice("lesson", "", tuple(paths)).check(by_number.get(name, name))]
