"""Draws the window or one of its panels off screen, into a picture."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from tdsim.engine.lessons.pages import false_claims, prepare
from tdsim.engine.lessons.slides import false_slide_claims
from tdsim.engine.simulation import Simulation
from tdsim.files.text import about
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.lesson import Lesson
from tdsim.model.errors import InputError
from tdsim.model.parameters import Choice
from tdsim.ui.app.exporting.pictures import save_pages, save_picture
from tdsim.ui.app.header import Tab
from tdsim.ui.app.launch import application, first_scene
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.app.window import Window
from tdsim.ui.panels import PANELS


def render(
    output: Path,
    size: tuple[int, int],
    source: Path | None = None,
    *,
    panel: str | None = None,
    page: int | None = None,
    revealed: bool = False,
    dark: bool = False,
    present: bool = False,
) -> None:
    """Without a source, the first screen after twenty episodes. `page` counts from 1."""
    document = read_document(source) if source else first_scene().at(20)
    if not isinstance(document, Lesson | Lecture) and (page is not None or revealed):
        raise InputError("--page and --revealed are for lessons and lectures")
    app = application()
    window = Window(first_scene(), size, dark=dark)
    try:
        window.look.style_for_presenting(present)
        window.show()
        if isinstance(document, Lecture):
            if page is None and panel is None and output.suffix.lower() == ".pdf":
                save_pages(window, _every_slide(window, document), output)
                return
            _show_slide(window, document, 1 if page is None else page, revealed)
        elif isinstance(document, Lesson):
            _show_page(window, document, 1 if page is None else page, revealed)
        else:
            window.show_document(document)
        subject = window if panel is None else _lone_panel(window, panel, size)
        _settle(window)
        save_picture(subject, output)
    finally:
        window.close()
        window.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _settle(window: Window) -> None:
    window.finish()
    if (bench := window.workbench) and bench.pictures.problem:
        raise InputError(bench.pictures.problem)
    window.setFocus()
    for _ in range(3):  # a layout that wraps text settles over several turns
        QApplication.processEvents()


def _lone_panel(window: Window, name: str, size: tuple[int, int]) -> QWidget:
    """Any panel that applies to the scene, whether or not the scene shows it."""
    if (bench := window.workbench) and not (window.slides and window.slides.shows_figure):
        scene = bench.store.scene
        offered = tuple(each for each, panel in PANELS.items() if panel.applies(scene))
        bench.store.edit(replace(scene, enlarged=Choice("--panel", "", offered).check(name)))
    else:
        Choice("a study's --panel", "", ("figure",)).check(name)
    _settle(window)
    subject: QWidget = window.panels()[0]
    subject.setFixedSize(*size)
    return subject


def _show_page(window: Window, lesson: Lesson, page: int, revealed: bool) -> None:
    if not 1 <= page <= len(lesson.pages):
        raise InputError(f"--page must be from 1 to {len(lesson.pages)}, not {page}")
    window.show_tab(Tab.LESSONS)
    reader = window.lessons.read(lesson, page - 1, for_a_picture=True)
    reader.finish()
    if reader.problem:
        raise InputError(f"page {page}: {reader.problem}")
    if wrong := false_claims(prepare(lesson.pages[page - 1], Simulation()), Simulation()):
        raise InputError(f"page {page}: the claim {wrong[0]!r} is false")
    if revealed:
        reader.explain()


def _show_slide(window: Window, lecture: Lecture, number: int, revealed: bool) -> None:
    if not 1 <= number <= len(lecture.slides):
        raise InputError(f"--page must be from 1 to {len(lecture.slides)}, not {number}")
    window.show_tab(Tab.LESSONS)
    slides = window.lessons.give(lecture, number - 1, revealed=revealed, for_a_picture=True)
    with about(f"slide {number}"):
        _settle(window)
        if problem := slides.problem or (slides.slide.study and slides.study.runner.problem):
            raise InputError(problem)
        if wrong := false_slide_claims(slides.slide, Simulation()):
            raise InputError(f"the claim {wrong[0]!r} is false")


def _every_slide(window: Window, lecture: Lecture) -> Iterator[int]:
    for number in range(1, len(lecture.slides) + 1):
        _show_slide(window, lecture, number, revealed=True)
        yield number
