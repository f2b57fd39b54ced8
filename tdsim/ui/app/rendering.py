"""Draws the window off screen, into a picture."""

from pathlib import Path

from PySide6.QtCore import QEvent

from tdsim.engine.lessons.pages import false_claims, prepare
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.lesson import Lesson
from tdsim.model.errors import InputError
from tdsim.ui.app.exporting.pictures import save_picture
from tdsim.ui.app.launch import application, first_scene
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.app.window import Window


def render(
    output: Path,
    size: tuple[int, int],
    source: Path | None = None,
    *,
    page: int | None = None,
    revealed: bool = False,
    dark: bool = False,
    present: bool = False,
) -> None:
    """Without a source, the first screen after twenty episodes. `page` counts from 1."""
    document = read_document(source) if source else first_scene().at(20)
    if not isinstance(document, Lesson) and (page is not None or revealed):
        raise InputError("--page and --revealed are for lessons")
    app = application()
    window = Window(first_scene(), size, dark=dark)
    try:
        window.look.style_for_presenting(present)
        window.show()
        if isinstance(document, Lesson):
            _show_page(window, document, 1 if page is None else page, revealed)
        else:
            window.show_document(document)
        window.finish()
        if (bench := window.workbench) and bench.pictures.problem:
            raise InputError(bench.pictures.problem)
        window.setFocus()
        for _ in range(3):  # a layout that wraps text settles over several turns
            app.processEvents()
        save_picture(window, output)
    finally:
        window.close()
        window.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _show_page(window: Window, lesson: Lesson, page: int, revealed: bool) -> None:
    if not 1 <= page <= len(lesson.pages):
        raise InputError(f"--page must be from 1 to {len(lesson.pages)}, not {page}")
    window.show_tab("Lessons")
    reader = window.lessons.read(lesson, page - 1, for_a_picture=True)
    reader.finish()
    if reader.problem:
        raise InputError(f"page {page}: {reader.problem}")
    if wrong := false_claims(prepare(lesson.pages[page - 1], Simulation()), Simulation()):
        raise InputError(f"page {page}: the claim {wrong[0]!r} is false")
    if revealed:
        reader.explain()
