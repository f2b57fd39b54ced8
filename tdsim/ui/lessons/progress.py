"""Which pages were finished, and which missed. Lessons go by title, so a file may be moved."""

from hashlib import sha256

from tdsim.files.course import Listing, course
from tdsim.ui.widgets.preferences import preferences

_FINISHED, _MISSED, _LATEST = "lessons", "missed", "last/finished"


def finished_pages(title: str) -> set[int]:
    return _pages(_FINISHED, title)


def missed_pages(title: str) -> set[int]:
    """Those whose question was answered wrongly at the first try, when it was last asked."""
    return _pages(_MISSED, title)


def note_finished(title: str, page: int) -> None:
    _store(_FINISHED, title, finished_pages(title) | {page})
    preferences().setValue(_LATEST, title)


def note_first_try(title: str, page: int, *, right: bool) -> None:
    missed = missed_pages(title)
    _store(_MISSED, title, missed - {page} if right else missed | {page})


def page_to_resume(title: str, pages: int) -> int:
    return min(set(range(pages)) - finished_pages(title), default=0)


def lesson_to_continue() -> Listing | None:
    """The first unfinished one from the latest that was worked on, wrapping round."""
    lessons, latest = course(), preferences().value(_LATEST, "")
    start = next((i for i, each in enumerate(lessons) if each.title == latest), 0)
    for each in (*lessons[start:], *lessons[:start]):
        if set(range(each.pages)) - finished_pages(each.title):
            return each
    return None


def pages_to_review() -> list[tuple[Listing, int]]:
    return [
        (each, page)
        for each in course()
        for page in sorted(missed_pages(each.title))
        if page < each.pages
    ]


def _pages(kind: str, title: str) -> set[int]:
    stored = str(preferences().value(_key(kind, title), ""))
    return {int(page) for page in stored.split() if page.isdecimal()}


def _store(kind: str, title: str, pages: set[int]) -> None:
    preferences().setValue(_key(kind, title), " ".join(map(str, sorted(pages))))


def _key(kind: str, title: str) -> str:
    return f"{kind}/{sha256(title.encode()).hexdigest()[:12]}"
