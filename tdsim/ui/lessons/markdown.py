"""Lesson text as a QTextDocument: Qt's Markdown, with `$…$` formulas and local pictures."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import cast

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QPainter,
    QPalette,
    QPixmap,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
    QTextListFormat,
)

from tdsim.model.errors import LimitError
from tdsim.model.stopping import check_stop
from tdsim.ui.lessons.formulas import Formula, typeset
from tdsim.ui.theme.painting import width_of

_TOKEN = re.compile(
    r"(?P<markdown>```(?s:.*?)```|`[^`\n]+`|\\[*_`])"
    # As in Pandoc, "$5 and $10" is no formula: one hugs its dollars, and no digit follows it.
    r"|\$\$(?P<displayed>(?:.|\n(?!\s*\n))+?)\$\$"
    r"|\$(?P<inline>(?![\s$])(?:[^$\n]|\n(?!\s*\n|- ))+(?<!\s))\$(?!\d)"
    r"|!\[[^\[\]]*\]\((?P<picture>[^()]+)\)"
    r"|(?P<bold>(?<!\*)\*\*(?!\*))"
    r"|(?P<spaces>(?<=\S)[ \t]+|(?<=\n)[ \t]++(?![-*] |\d+[.)] ))"
    # What would be other Markdown is more likely mathematics here: > 0, E[G](s), 2*x*y.
    r"|(?P<literal>[<>&#+=~\[\\\ufffc]|-(?=-)|(?<=[\w)\]}])[*_](?=[\w(\[{]))"
)
_SLOT = "\ufffc"  # keeps a formula's or a picture's place while Qt reads the rest
_NUMBERED = QTextListFormat.Style.ListDecimal
_FORMULA_EM, _LEADING, _DESCENT, _BLOCK_GAP, _INDENT = 1.17, 1.36, 0.25, 0.5, 1.25  # in ems
_AIR = 0.25  # more, around a displayed formula


def formulas_in(text: str) -> Iterator[tuple[str, bool]]:
    """Each formula's LaTeX, and whether it is inline."""
    for token in _TOKEN.finditer(text):
        if latex := token["inline"] or token["displayed"]:
            yield latex, bool(token["inline"])


def typeset_all(*texts: str) -> None:
    """Do the slow part now, on whichever thread this is."""
    for formula in formulas_in("\n\n".join(texts)):
        check_stop()
        typeset(*formula)


class LessonText(QTextDocument):
    """Laid out for one width. Qt is never told where a picture is, so it fetches nothing."""

    def __init__(self, text: str, folder: Path | None, font: QFont, width: int) -> None:
        super().__init__(documentMargin=0, defaultFont=font, indentWidth=_INDENT * font.pixelSize())
        self._folder, self._em, self._width = folder, font.pixelSize(), width
        self._slots: list[re.Match[str]] = []
        self._formulas: list[tuple[int, Formula, float]] = []  # with position and em
        self.setMarkdown(_TOKEN.sub(self._for_qt, text), self.MarkdownFeature.MarkdownNoHTML)
        self._space_blocks()
        cursor = QTextCursor(self)
        for token in self._slots:
            if not (cursor := self.find(_SLOT, cursor)).isNull():
                self._fill_slot(cursor, token)
        self.setTextWidth(width)

    def draw(self, painter: QPainter, colour: str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(colour))
        self.documentLayout().draw(painter, context)
        for position, formula, em in self._formulas:
            block = self.findBlock(position)
            line = block.layout().lineForTextPosition(offset := position - block.position())
            x, _ = cast(tuple[float, int], line.cursorToX(offset))
            baseline = block.layout().position() + QPointF(x, line.y() + line.ascent())
            formula.draw(painter, baseline, em, colour)

    def _for_qt(self, token: re.Match[str]) -> str:
        match token.lastgroup:
            case "markdown":
                return token[0].replace(_SLOT, "")
            case "bold":  # between word joiners it counts even beside punctuation or a space
                return "\u2060**\u2060"
            case "spaces":
                return " "
            case "literal":
                return "" if token[0] == _SLOT else f"\\{token[0]}"
        self._slots.append(token)
        return f"\n\n{_SLOT}\n\n" if token["displayed"] else _SLOT

    def _space_blocks(self) -> None:
        for block in map(self.findBlockByNumber, range(self.blockCount())):
            form, following = block.blockFormat(), block.next()
            more_code = form.nonBreakableLines() and following.blockFormat().nonBreakableLines()
            form.setTopMargin(0)
            form.setBottomMargin(0 if more_code else _BLOCK_GAP * self._em)
            form.setNonBreakableLines(False)
            at_least = QTextBlockFormat.LineHeightTypes.MinimumHeight
            form.setLineHeight(_LEADING * self._em, at_least.value)
            (cursor := QTextCursor(block)).setBlockFormat(form)
            if (items := block.textList()) and items.format().style() != _NUMBERED:
                wide = QTextCharFormat()
                wide.setFontStretch(200)  # a bullet stands one space before its text
                cursor.mergeBlockCharFormat(wide)

    def _fill_slot(self, cursor: QTextCursor, token: re.Match[str]) -> None:
        """What cannot be shown stands as it was typed."""
        if name := token["picture"]:
            return self._insert_picture(cursor, name)
        with suppress(LimitError):
            if formula := typeset(*next(formulas_in(token[0]))):
                return self._make_room(cursor, formula, displayed=bool(token["displayed"]))
        return cursor.insertText(token[0])

    def _make_room(self, cursor: QTextCursor, formula: Formula, *, displayed: bool) -> None:
        """With a widened no-break space, which stays with its neighbours as an image would not."""
        em = min(self._em * _FORMULA_EM, self._width / formula.width)
        self._formulas.append((cursor.selectionStart(), formula, em))
        space = QTextCharFormat()
        space.setFont(self.defaultFont())
        space.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        space.setFontLetterSpacing(formula.width * em - width_of("\xa0", self.defaultFont()))
        cursor.insertText("\xa0", space)
        form, descent = cursor.blockFormat(), _DESCENT * self._em
        air = _AIR * self._em * displayed
        overhang = (formula.top + formula.height) * em - descent + air
        height = max(formula.height * em, descent - formula.top * em) + air
        form.setLineHeight(max(form.lineHeight(), height), form.lineHeightType())
        form.setBottomMargin(max(form.bottomMargin(), _BLOCK_GAP * self._em + overhang))
        form.setAlignment(Qt.AlignmentFlag.AlignHCenter if displayed else form.alignment())
        cursor.setBlockFormat(form)

    def _insert_picture(self, cursor: QTextCursor, name: str) -> None:
        outside = PurePath(name).anchor or ".." in PurePath(name).parts
        picture = QPixmap(self._folder / name) if self._folder and not outside else QPixmap()
        if picture.isNull():
            return cursor.insertText(f"(There is no picture {name} in this lesson's folder.)")
        image = QTextImageFormat()
        image.setName(f"picture{cursor.position()}")
        image.setWidth(min(picture.width(), self._width))
        self.addResource(self.ResourceType.ImageResource.value, image.name(), picture)
        return cursor.insertImage(image)
