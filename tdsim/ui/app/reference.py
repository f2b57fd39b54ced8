"""The manual and the glossary, to read inside the window."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QTextBrowser, QWidget

from tdsim.files.course import course
from tdsim.files.glossary import Term, glossary, terms_in
from tdsim.files.places import manual_page
from tdsim.ui.panels import PANELS
from tdsim.ui.panels.common.view import View
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button
from tdsim.ui.widgets.dialogs import Dialog
from tdsim.ui.widgets.layout import column, row


class _Sheet(Dialog):
    """A text with links, under a box to search it."""

    def __init__(self, title: str, parent: QWidget, width: int) -> None:
        super().__init__(parent, title, width, 760)
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName(title)
        self.text.document().setDocumentMargin(px(theme.PADDING))
        self.search = QLineEdit(placeholderText="Search")
        self.search.setAccessibleName(f"Search the {title.lower()}")
        self.bar = row(None, (self.search, 1), Button("Close", self.reject))
        column(self, self.bar, self.text, margin=theme.PADDING)


class Manual(_Sheet):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Manual", parent, 980)
        self._back = Button("Back", self.text.backward)
        self._back.setEnabled(False)
        self.bar.insertWidget(0, self._back)
        self.text.backwardAvailable.connect(self._back.setEnabled)
        self.text.anchorClicked.connect(self.follow)
        self.text.sourceChanged.connect(self._arrive)
        self.search.returnPressed.connect(self._find_next)
        self.follow(QUrl.fromLocalFile(manual_page("manual.md")))

    def follow(self, link: QUrl) -> None:
        target = self.text.source().resolved(link)
        if target.scheme() == "https":
            QDesktopServices.openUrl(target)
        elif Path(target.toLocalFile()).is_file():
            self.text.setSource(target, QTextDocument.ResourceType.MarkdownResource)

    def _arrive(self, url: QUrl) -> None:
        """Qt's Markdown has no anchors, padding or gaps between paragraphs, and wraps no code."""
        document, sought = self.text.document(), None
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                form = frame.format()
                form.setCellPadding(px(5))
                frame.setFormat(form)
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            cursor, look = QTextCursor(block), block.blockFormat()
            if look.headingLevel():
                look.setTopMargin(px(16))
            elif not (look.nonBreakableLines() or cursor.currentTable()):
                look.setBottomMargin(px(7))
            look.setNonBreakableLines(False)
            cursor.setBlockFormat(look)
            if look.headingLevel() and _anchor(block.text()) == url.fragment():
                sought = cursor
        if sought:
            self.text.moveCursor(QTextCursor.MoveOperation.End)  # so that it comes on top
            self.text.setTextCursor(sought)

    def _find_next(self) -> None:
        if not self.text.find(self.search.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.search.text())


def _anchor(heading: str) -> str:
    return "".join(c for c in heading.lower().replace(" ", "-") if c.isalnum() or c == "-")


class Glossary(_Sheet):
    """Shows the given terms, or without any all of them. A search looks through all."""

    def __init__(
        self, parent: QWidget, terms: Sequence[Term], open_lesson: Callable[[Path], object]
    ) -> None:
        super().__init__("Glossary", parent, 720)
        self._terms, self._open_lesson = terms or glossary(), open_lesson
        self._lessons = {each.number: each for each in course()}
        self.search.textChanged.connect(self._show)
        self.text.anchorClicked.connect(self._follow)
        self._show("")

    def _show(self, typed: str) -> None:
        terms = self._terms
        if sought := typed.strip().casefold():
            named = [term for term in glossary() if sought in term.title.casefold()]
            terms = named or [term for term in glossary() if sought in term.meaning.casefold()]
        self.text.setHtml("".join(map(self._entry, terms)) or "No term matches that.")

    def _entry(self, term: Term) -> str:
        link = ""
        if lesson := self._lessons.get(term.lesson):
            link = f'<a href="{lesson.number}">Lesson {lesson.number}, {escape(lesson.title)}</a>'
        return f"<p><b>{escape(term.title)}</b> &nbsp; {link}<br>{escape(term.meaning)}</p>"

    def _follow(self, link: QUrl) -> None:
        self.accept()
        self._open_lesson(self._lessons[int(link.path())].path)


def terms_on(widget: QWidget) -> list[Term]:
    """Those that a widget, or anything on show inside it, uses. A panel's own come first."""
    words: list[str] = []
    for each in (widget, *widget.findChildren(QWidget)):
        if each.isVisible():
            words += each.accessibleName(), each.accessibleDescription()
            if isinstance(each, QLabel | QComboBox):
                words.append(each.text() if isinstance(each, QLabel) else each.currentText())
    drawn = terms_in(PANELS[widget.panel].terms) if isinstance(widget, View) else []
    return list(dict.fromkeys([*drawn, *terms_in("\n".join(words))]))
