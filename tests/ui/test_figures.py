"""A saved panel is a figure that stands alone in a handout."""

from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from tdsim.cli import main
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "samples"


def text_in(path):
    if path.suffix == ".pdf":
        text = PdfReader(path).pages[0].extract_text()
    else:
        text = "".join(each.text for each in ElementTree.parse(path).findall(".//{*}text"))
    return "".join(text.split())


def render(path, *words):
    assert main(["render", *map(str, words), "-o", str(path)]) == 0
    return path


@pytest.mark.parametrize("kind", ["SVG", "PDF"])
def test_the_error_plot_names_its_curves_and_settings_and_has_no_buttons(app, tmp_path, kind):
    path = tmp_path / f"error.{kind.lower()}"
    app.use_menu("File", "Export a panel", "RMS error", kind)
    app.answer_file_dialog(path)
    text = text_in(path)
    for expected in ("RMSerror", "episode", "100", "TD(λ),α0.1,λ0.6", "Monte-Carlo,α0.03"):
        assert expected in text
    assert "logx" not in text
    assert app.find("Logarithmic episode axis").isVisible()


@pytest.mark.parametrize("suffix", [".svg", ".pdf"])
def test_a_formula_is_real_text(qapp, tmp_path, suffix):
    assert "δ=R+γV(S′)−V(S)" in text_in(render(tmp_path / f"a{suffix}", "--panel", "update"))


def test_render_draws_a_panel_that_the_scene_does_not_show_at_the_size_asked_for(qapp, tmp_path):
    path = render(tmp_path / "a.png", "--panel", "targets", "--size", "700x420")
    assert QImage(str(path)).size().toTuple() == (700, 420)


def test_render_draws_a_panel_of_a_lesson(qapp, tmp_path):
    path = render(tmp_path / "a.pdf", SAMPLES / "format-1-lesson.tdsim", "--panel", "values")
    assert "Drivinghome" in text_in(path)


def test_render_lists_the_panels_when_given_an_unknown_one(qapp, tmp_path, capsys):
    assert main(["render", "--panel", "eror", "-o", str(tmp_path / "a.png")]) == 2
    assert "values, error, traces" in capsys.readouterr().err
