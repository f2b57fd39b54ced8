"""Episodes typed in the book's notation, or pasted as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import QEvent, QMimeData, QRect, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from tdsim.files.tables.episode_table import parse_episode_table
from tdsim.files.tables.headers import sheet_in
from tdsim.files.tables.notation import Mistake, mistakes_in, parse_notation
from tdsim.files.tables.readings import Ambiguous, Choices, Reading, choices_in, with_choices
from tdsim.files.tables.sources import without_json
from tdsim.files.tables.write_notation import notation_of
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment
from tdsim.ui.controls.editor_kinds import MOST_TYPED_STEPS
from tdsim.ui.editors.editor import Editor, Verdict
from tdsim.ui.editors.questions import ReadingQuestions
from tdsim.ui.state.mine import Mine
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, draw_text
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import label
from tdsim.ui.widgets.layout import Item, clear, column
from tdsim.ui.widgets.tooltips import complain, tooltip

_FIRST_DRAFT = "# Replace these with your own.\nA,0,B,1\nB,1\nA,0,C,0\n"
_HINT = "One episode a line: state, reward, state, reward… Stop on a state to cut it off there."
_MOST_MARKS = 100
_MOST_PASTED = 40 * MOST_TYPED_STEPS  # characters
_GUTTER = 46


class EpisodeEditor(Editor[str]):
    kind, heading, column_width = "episodes", "Episodes", 370

    def __init__(self, store: Store, mine: Mine) -> None:
        super().__init__(store, mine, _FIRST_DRAFT)
        self._box = _EpisodeBox()
        self._box.textChanged.connect(lambda: self.change(self._box.toPlainText(), "typing"))
        self._readings = column(None)
        above: list[Item] = [label(_HINT, "note", wrap=True), (self._box, 1)]
        self.lay_out(above, [self._readings], self._box)

    def draft_of(self, environment: Environment) -> str:
        return notation_of(environment)

    def unpacked(self, packed: object) -> str:
        return str(packed)

    def show_draft(self) -> None:
        with QSignalBlocker(self._box):
            self._box.setPlainText(self.draft)
        self._box.moveCursor(QTextCursor.MoveOperation.End)

    def judge(self, draft: str, title: str) -> Verdict:
        try:
            sheet = sheet_in(without_json(draft))
            if sheet and sheet.has_usual_names and "order" not in choices_in(draft):
                return Verdict(parse_episode_table(sheet, title))
        except InputError as error:
            return _verdict_for(draft, error)
        try:
            return Verdict(parse_notation(draft, title))
        except InputError as error:
            if mistakes := list(islice(mistakes_in(draft), _MOST_MARKS)):
                return Verdict(problem=str(error), mistakes=mistakes)
            return _verdict_for(draft, error)

    def mark(self, verdict: Verdict) -> None:
        self._box.mark(verdict.mistakes)
        clear(self._readings)
        if isinstance(verdict, _AmbiguousVerdict):
            self._readings.addWidget(questions := ReadingQuestions(verdict.readings))
            questions.answered.connect(self._read_as)

    def _read_as(self, choices: Choices) -> None:
        """The choice becomes a line of the text, so it is saved and undone with it."""
        cursor = self._box.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(with_choices(self.draft, choices))
        self._box.setFocus()


@dataclass(frozen=True)
class _AmbiguousVerdict(Verdict):
    readings: Sequence[Reading] = ()


def _verdict_for(text: str, error: InputError) -> Verdict:
    if isinstance(error, Ambiguous):
        return _AmbiguousVerdict(problem=error.problem, readings=error.readings)
    mistakes = [Mistake(error.line, 0, len(text), error.cause)] if error.line else []
    return Verdict(problem=error.problem, mistakes=mistakes)


class _EpisodeBox(QPlainTextEdit):
    """Numbers its lines, and marks their mistakes."""

    def __init__(self) -> None:
        super().__init__()
        self._mistakes: dict[int, Mistake] = {}
        self._gutter = _Gutter(self)
        self._comments = _Comments(self.document())
        self.setAccessibleName("Episodes, one to a line")
        self.setPlaceholderText("A,0,B,1")
        self.setTabChangesFocus(True)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        follow_theme(self, self._restyle)

    def mark(self, mistakes: Sequence[Mistake]) -> None:
        self._mistakes = {mistake.line: mistake for mistake in mistakes}
        look = QTextCharFormat()
        look.setForeground(QColor(theme.palette().warning))
        look.setBackground(QColor(theme.faint(theme.palette().warning, 0.18)))
        look.setFontUnderline(True)
        marks = []
        for mistake in mistakes:
            block = self.document().findBlockByNumber(mistake.line - 1)
            cursor = QTextCursor(block)
            cursor.setPosition(_position(block, mistake.start))
            cursor.setPosition(_position(block, mistake.stop), QTextCursor.MoveMode.KeepAnchor)
            marks.append(QTextEdit.ExtraSelection())
            marks[-1].cursor, marks[-1].format = cursor, look
        self.setExtraSelections(marks)
        self._gutter.update()

    def paint_gutter(self, painter: QPainter) -> None:
        block, colours = self.firstVisibleBlock(), theme.palette()
        while block.isValid():
            top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
            if top > self.height():
                break
            line = block.blockNumber() + 1
            wrong = line in self._mistakes
            box = QRectF(0, top, px(_GUTTER - 6), self.fontMetrics().height())
            colour = colours.warning if wrong else colours.muted
            draw_text(painter, box, str(line), theme.font(theme.SMALL, bold=wrong), colour, RIGHT)
            block = block.next()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            mistake = self._mistakes.get(self.cursorForPosition(event.pos()).blockNumber() + 1)
            QToolTip.showText(event.globalPos(), tooltip(mistake.cause) if mistake else "", self)
            return True
        return super().viewportEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = source.text()
        if len(text) > _MOST_PASTED or text.count("\n") > MOST_TYPED_STEPS:
            complain(self, "That is too long to edit here. Save it as a file, and open that.")
        else:
            self.insertPlainText(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        inside = self.contentsRect()
        self._gutter.setGeometry(QRect(inside.x(), inside.y(), px(_GUTTER), inside.height()))

    def _restyle(self) -> None:
        self.setStyleSheet(f"QPlainTextEdit {{ font-size: {px(theme.TITLE + 2)}px; }}")
        self.setViewportMargins(px(_GUTTER), 0, 0, 0)
        with QSignalBlocker(self):
            self._comments.rehighlight()
        self.mark(list(self._mistakes.values()))


def _position(block: QTextBlock, characters: int) -> int:
    """Qt counts a character beyond the basic plane twice."""
    return block.position() + len(block.text()[:characters].encode("utf-16-le", "replace")) // 2


class _Gutter(QWidget):
    def __init__(self, box: _EpisodeBox) -> None:
        super().__init__(box)
        self._box = box
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._box.paint_gutter(painter)


class _Comments(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if "#" in text and not text.partition("#")[0].count('"') % 2:
            start = _position(self.currentBlock(), text.index("#")) - self.currentBlock().position()
            self.setFormat(start, 2 * len(text), QColor(theme.palette().muted))
