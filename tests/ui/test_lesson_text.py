import pytest
from PySide6.QtGui import QColor, QImage

from tdsim.files.saved.documents import open_lesson
from tdsim.model.errors import LimitError
from tdsim.ui.lessons.formulas import typeset
from tdsim.ui.lessons.markdown import LessonText
from tdsim.ui.theme import theme


def laid_out(text, folder=None, width=400):
    return LessonText(text, folder, theme.font(18), width)


def words(document):
    return document.toPlainText().replace("\u2060", "")


def lesson_file(folder, text):
    (path := folder / "mine.tdsim").write_text(
        "format = 1\n[lesson]\ntitle = 't'\nscene = { environment = { name = 'loop' } }\n"
        f"[[lesson.pages]]\ntitle = 'p'\ntext = '''\n{text}'''"
    )
    return open_lesson(path)


@pytest.mark.parametrize(
    "text",
    [
        "<b>bold</b> &amp; <img src='a.png'> <!-- note -->",
        "> 0.5",
        "+ 1",
        "# of visits",
        "---",
        "[1]: Sutton",
        "E[G](s), 2*x*y, 2 * 3 * 4, v* and q*, G^(n)_t and R_{t+1}",
        r"It costs $5 and $10, in C:\<notes>",
        r"$\frac{$",
    ],
)
def test_what_is_not_markup_is_shown_as_typed(qapp, text):
    assert words(laid_out(text)) == text


def test_bold_italics_code_and_lists(qapp):
    document = laid_out("**Note:**this *is* `a<b*c $x$`\n\n      Indented\n\n1. one\n   - two")
    assert words(document) == "Note:this is a<b*c $x$\nIndented\none\ntwo"
    assert document.find("Note").charFormat().font().bold()
    assert not document.find("this").charFormat().font().bold()
    assert document.find("is", 12).charFormat().fontItalic()
    assert document.find("a<b").charFormat().fontFixedPitch()
    assert not document.find("Indented").charFormat().fontFixedPitch()
    assert [document.find(w).currentList().format().indent() for w in ("one", "two")] == [1, 2]


def test_a_line_never_breaks_between_a_formula_and_its_argument(qapp):
    for width in range(80, 200, 4):
        lines = (block := laid_out("We have $V$(C).", width=width)).firstBlock().layout()
        assert block.size().height() > 0
        assert {lines.lineAt(i).textStart() for i in range(lines.lineCount())} <= {0, 3, 8}


def test_a_picture_comes_only_from_the_lessons_folder(app, tmp_path):
    (folder := tmp_path / "lesson").mkdir()
    picture = QImage(2000, 500, QImage.Format.Format_RGB32)
    picture.fill(QColor("#ff00ff"))
    assert picture.save(str(folder / "in here.png")) and picture.save(str(tmp_path / "out.png"))
    app.window.show_document(lesson_file(folder, "![a backup](in here.png)"))
    app.rest()
    shown = app.window.reader.pane.text.grab().toImage()
    assert shown.pixelColor(shown.width() - 5, shown.height() // 2).name() == "#ff00ff"
    assert shown.height() == pytest.approx(shown.width() / 4, abs=12)
    for name in ("../out.png", tmp_path / "out.png", (tmp_path / "out.png").as_uri()):
        assert "There is no picture" in words(laid_out(f"![]({name})", folder))


@pytest.mark.parametrize(
    "latex",
    [r"\sqrt{" * 30 + "x" + "}" * 30, r"\left(\rule{1em}{9999999em}\right)", "x+" * 301],
    ids=["roots", "tall", "long"],
)
def test_a_formula_that_would_stall_the_window_is_refused(latex):
    with pytest.raises(LimitError, match="the formula"):
        typeset(latex, True)


def test_a_page_with_such_a_formula_says_why(app, tmp_path):
    app.window.show_document(lesson_file(tmp_path, "$" + r"\frac{1}{" * 30 + "x" + "}" * 30 + "$"))
    app.rest()
    assert "is nested too deeply" in app.window.reader.pane.feedback.text
