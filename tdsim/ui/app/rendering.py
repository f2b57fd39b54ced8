"""Draws the window or one of its panels off screen, into a picture."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from tdsim.engine.lessons.pages import false_claims, prepare
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.lesson import Lesson
from tdsim.model.errors import InputError
from tdsim.model.parameters import Choice
from tdsim.ui.app.exporting.pictures import save_picture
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
        subject = window if panel is None else _lone_panel(window, panel, size)
        window.finish()
        if (bench := window.workbench) and bench.pictures.problem:
            raise InputError(bench.pictures.problem)
        window.setFocus()
        for _ in range(3):  # a layout that wraps text settles over several turns
            app.processEvents()
        save_picture(subject, output)
    finally:
        window.close()
        window.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _lone_panel(window: Window, name: str, size: tuple[int, int]) -> QWidget:
    """Any panel that applies to the scene, whether or not the scene shows it."""
    if bench := window.workbench:
        scene = bench.store.scene
        offered = tuple(each for each, panel in PANELS.items() if panel.applies(scene))
        bench.store.edit(replace(scene, enlarged=Choice("--panel", "", offered).check(name)))
    else:
        Choice("a study's --panel", "", ("figure",)).check(name)
    window.finish()
    if bench and bench.pictures.problem:
        raise InputError(bench.pictures.problem)
    subject: QWidget = window.panels()[0]
    subject.setFixedSize(*size)
    return subject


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
