"""The lessons' calculations as homework, with numbers that follow from a student's id."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tdsim.engine.lessons.pages import prepare, solve
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.lesson import Lesson, Page


class Problem(NamedTuple):
    """Its texts are Markdown with formulas, as in a lesson."""

    calculation: str
    title: str
    text: str
    prompt: str
    answer: float
    slips: tuple[tuple[float, str], ...]


def calculations_in(lesson: Lesson) -> list[Page]:
    return [page for page in lesson.pages if page.question and page.question.answer]


def problems_for(
    student: str, calculations: Sequence[tuple[str, Page]], assignment: str
) -> Iterator[Problem]:
    """A student's numbers ignore the rest of the class, and differ if a page is set twice."""
    simulation = Simulation()
    earlier: dict[Page, list[str]] = {}
    for name, page in calculations:
        texts = earlier.setdefault(page, [])
        digest = hashlib.sha256(repr((assignment, student, page.title, len(texts))).encode())
        attempt = int.from_bytes(digest.digest()[:3])
        prepared = prepare(page, simulation, attempt, unlike=texts[-1] if texts else "")
        texts.append(prepared.text)
        solution = solve(prepared, simulation)
        assert solution.answer is not None
        title = page.title.removeprefix("Your turn: ")
        title = title[:1].upper() + title[1:]
        yield Problem(name, title, prepared.text, prepared.prompt, solution.answer, solution.slips)


Homework = Mapping[str, Sequence[Problem]]  # by student
