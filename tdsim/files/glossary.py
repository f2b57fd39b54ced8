"""The glossary, read from the table in its page of the manual."""

import re
from functools import cache
from typing import NamedTuple

from tdsim.files.places import manual_page


class Term(NamedTuple):
    names: tuple[str, ...]
    meaning: str
    lesson: int

    @property
    def title(self) -> str:
        return ", ".join(self.names)

    def occurs_in(self, text: str) -> bool:
        """As a word of its own, perhaps plural. A symbol's case matters."""
        words = (
            re.escape(name) if len(name) < 4 else f"(?i:{re.escape(name)}s?)" for name in self.names
        )
        return re.search(rf"(?<![\w'’])(?:{'|'.join(words)})(?!\w)", text) is not None


@cache
def glossary() -> tuple[Term, ...]:
    text = manual_page("glossary.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+) \| (.+) \| (\d+) \|$", text, re.MULTILINE)
    return tuple(Term(tuple(names.split(", ")), says, int(lesson)) for names, says, lesson in rows)


def terms_in(text: str) -> list[Term]:
    return [term for term in glossary() if term.occurs_in(text)]


def terms_named(*names: str) -> list[Term]:
    return [term for term in glossary() if not set(names).isdisjoint(term.names)]
