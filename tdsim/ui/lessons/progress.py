"""Which pages have been finished. Lessons go by title, so moving a file loses nothing."""

from hashlib import sha256

from tdsim.ui.widgets.preferences import preferences


def finished_pages(title: str) -> set[int]:
    stored = str(preferences().value(_key(title), ""))
    return {int(page) for page in stored.split() if page.isdecimal()}


def note_finished(title: str, page: int) -> None:
    if page not in (finished := finished_pages(title)):
        preferences().setValue(_key(title), " ".join(map(str, sorted({*finished, page}))))


def page_to_resume(title: str, pages: int) -> int:
    return min(set(range(pages)) - finished_pages(title), default=0)


def _key(title: str) -> str:
    return f"lessons/{sha256(title.encode()).hexdigest()[:12]}"
