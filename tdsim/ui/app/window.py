"""The main window: three tabs, and what they share."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
    QWhatsThisClickedEvent,
)
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from tdsim.files.course import course
from tdsim.files.document_io import Document
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.ui.app.exporting.exporter import Exporter, Panel
from tdsim.ui.app.focus import move_focus
from tdsim.ui.app.header import Header, Tab
from tdsim.ui.app.look import Look
from tdsim.ui.app.menus import menus_of
from tdsim.ui.app.pointer_tools import PointerTools
from tdsim.ui.app.reference import Glossary, terms_on
from tdsim.ui.app.saving.documents import Documents, read_document
from tdsim.ui.app.saving.mine_actions import MineActions
from tdsim.ui.app.saving.writer import Saver
from tdsim.ui.explore.page import ExplorePage
from tdsim.ui.lessons.lectures.show import SlideShow
from tdsim.ui.lessons.page import LessonsPage
from tdsim.ui.lessons.reader import Reader
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.mine import Mine
from tdsim.ui.study.page import StudyPage
from tdsim.ui.theme.style import apply_style, colour_application, follow_theme
from tdsim.ui.widgets import commands
from tdsim.ui.widgets.blank import Blank
from tdsim.ui.widgets.layout import column
from tdsim.ui.widgets.toast import Toast
from tdsim.ui.workbench.workbench import Workbench

Page = TypeVar("Page", ExplorePage, StudyPage, LessonsPage)

SMALLEST_SIZE = QSize(1000, 550)  # fits 1024 columns, and 768 lines at 125%


class Window(QWidget):
    """Study and Lessons are made when they are first opened."""

    closing = Signal()

    def __init__(self, scene: Scene, size: tuple[int, int], *, dark: bool | None = None) -> None:
        super().__init__()
        self._smallest = SMALLEST_SIZE.boundedTo(QSize(*size))  # a screen may be smaller still
        self.setMinimumSize(self._smallest)
        self.resize(*size)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click elsewhere frees the arrow keys
        self.look = Look(self, dark)
        self.look.apply()
        follow_theme(self, colour_application)
        apply_style(self)

        self.tab = Tab.EXPLORE
        self.toast, self.blank = Toast(self), Blank(self)
        self.header = Header(self.show_tab, self.start_first_lesson, self.look.toggle_presenting)
        self._stack, self._pages = QStackedWidget(), list[Any]()
        self.mine = Mine(read_document, self)
        self.explore: ExplorePage = self._add_page(ExplorePage(scene, self.mine))
        self._mine_actions = MineActions(self)
        self.saver = Saver(self)
        self.exporter = Exporter(self, self.saver, self.toast, self.finish)
        self.documents = Documents(self, self.saver, self._open_table)
        self.pointer_tools = PointerTools(self)
        self.menus = menus_of(self)
        commands.install(self.menus, self.header.menu_bar, self)
        column(self, self.header, (self._stack, 1), gap=0)

        self.saver.said.connect(self.toast.say)
        self.documents.opened.connect(self.show_document)
        self.documents.named.connect(self._name_document)
        self.explore.store.changed.connect(self._show_title)
        self.look.changed.connect(self._follow_presenting)
        self.explore.controls_changed.connect(self._show_header)
        self.show_tab(Tab.EXPLORE)

    @cached_property
    def study(self) -> StudyPage:
        page = StudyPage(self.mine)
        page.explore.connect(self.show_document)
        return self._add_page(page)

    @cached_property
    def lessons(self) -> LessonsPage:
        page = LessonsPage(self.mine, read_document)
        page.save_asked.connect(self.documents.ask_save)
        page.explore.connect(self.show_document)
        page.currentChanged.connect(self._show_header)
        page.currentChanged.connect(self.pointer_tools.erase)
        page.turned.connect(self.pointer_tools.erase)
        return self._add_page(page)

    @property
    def reader(self) -> Reader | None:
        """The lesson on show, if any."""
        return self.lessons.reader if self.tab == Tab.LESSONS else None

    @property
    def slides(self) -> SlideShow | None:
        """The lecture on show, if any."""
        return self.lessons.slides if self.tab == Tab.LESSONS else None

    @property
    def pages(self) -> Reader | SlideShow | None:
        """What a clicker turns, if anything."""
        return self.reader or self.slides

    @property
    def workbench(self) -> Workbench | None:
        """The live scene on show, if any."""
        return self.explore if self.tab == Tab.EXPLORE else self.pages

    @property
    def _page(self) -> ExplorePage | StudyPage | LessonsPage:
        if self.tab == Tab.EXPLORE:
            return self.explore
        return self.study if self.tab == Tab.STUDY else self.lessons

    def panels(self) -> list[Panel]:
        if self.tab == Tab.STUDY:
            return [self.study.figure]
        if self.slides and self.slides.shows_figure:
            return [self.slides.study.figure]
        return self.workbench.panels() if self.workbench else []

    def show_tab(self, name: Tab) -> None:
        self.tab = name
        self.pointer_tools.erase()
        if name == Tab.STUDY:
            self.study.offer_environment(self.explore.store.scene.environment)
        elif name == Tab.LESSONS:
            self.header.drop_pointer()
        self._stack.setCurrentWidget(self._page)
        self.header.show_tab(name)
        self._show_header()
        self._show_title()
        self.setFocus()

    def show_document(self, document: Document) -> None:
        if isinstance(document, Scene):
            self.explore.show_scene(document)
            self.show_tab(Tab.EXPLORE)
        elif isinstance(document, Study):
            self.study.show_study(document)
            self.show_tab(Tab.STUDY)
        elif isinstance(document, Lecture):
            self.show_tab(Tab.LESSONS)
            self.lessons.give(document)
        else:
            self.show_tab(Tab.LESSONS)
            self.lessons.read(document)

    def welcome_if_new(self) -> None:
        if self.header.point_to_lessons_if_new():
            self.explore.strip.give_task_a_line()

    def start_first_lesson(self) -> None:
        self.open_lesson(course()[0].path)

    def open_lesson(self, path: Path) -> None:
        self.show_tab(Tab.LESSONS)
        self.lessons.open_listed(path)

    def explain(self, part: QWidget | None = None) -> None:
        """Open the glossary: all of it, or the terms that a part of the window uses."""
        Glossary(self, terms_on(part) if part else (), self.open_lesson).open()

    def finish(self) -> None:
        """Wait until what is on show is complete."""
        self.documents.worker.wait(None)
        self.mine.reader.wait(None)
        self._page.finish()

    def _add_page(self, page: Page) -> Page:
        self._pages.append(page)
        self._stack.addWidget(page)
        page.said.connect(self.toast.say)
        page.set_presenting(self.look.presenting)
        return page

    def _name_document(self, path: Path) -> None:
        if self.tab == Tab.EXPLORE:
            self.explore.store.adopt(replace(self.explore.store.scene, origin=path))
        elif self.tab == Tab.STUDY:
            self.study.show_study(replace(self.study.study, origin=path))

    def _show_title(self) -> None:
        origin = self.explore.store.scene.origin if self.tab == Tab.EXPLORE else None
        self.setWindowTitle(f"{origin.name} – tdsim" if origin else "tdsim")

    def _open_table(self, path: Path) -> None:
        self.show_tab(Tab.EXPLORE)
        self.explore.sidebar.open_file(path)

    def _follow_presenting(self) -> None:
        # However small the screen, a window that fills it must not hang over its edge.
        self.setMinimumSize(QSize(1, 1) if self.look.presenting else self._smallest)
        for page in self._pages:
            page.set_presenting(self.look.presenting)
        self.header.present.setText("Leave" if self.look.presenting else "Present")
        self._show_header()

    def _show_header(self) -> None:
        """While presenting, a lesson or a bare stage gets the whole screen; a slide always does."""
        bare = self.reader or (self.tab == Tab.EXPLORE and self.explore.sidebar.isHidden())
        self.header.setVisible(not (self.slides or (self.look.presenting and bare)))
        self.look.style_for_slides(self.slides is not None)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QWhatsThisClickedEvent) and self.workbench:  # a panel's "?"
            self.explain(self.workbench.stage.views.get(event.href()))
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        entries: list[commands.Command | commands.Submenu] = []
        part = self.childAt(event.pos())
        while part and part.property("role") != "card":
            part = part.parentWidget()
        for panel in self.panels():
            if panel.rect().contains(panel.mapFrom(self, event.pos())):
                entries += self.exporter.commands_for(panel)
        if part:
            entries.append(commands.Command("Explain the terms here", partial(self.explain, part)))
        if entries:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            commands.fill(menu, entries)
            menu.popup(event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.documents.open(Path(files[0]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.blank.setGeometry(self.rect())
        self.look.apply()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._mine_actions.may_close():
            event.ignore()
            return
        self.closing.emit()
        for worker in self._stack.findChildren(Worker):
            worker.close()
        for bench in self._stack.findChildren(Workbench):
            bench.shut_down()
        self.documents.worker.close()
        self.saver.close()
        self.mine.close()
