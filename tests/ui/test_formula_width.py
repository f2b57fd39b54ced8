import pytest

from tdsim.model.notation.formula import as_figure
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.typesetting import formula_width, wrap


def equation(result):
    numbers = as_figure(0.333) + as_figure(0.333)
    return f"{numbers.text} {numbers.sign_before(float(result))}{result}"


@pytest.mark.parametrize("pixels", [16, 24, 48])
def test_a_line_keeps_its_width_when_its_sign_changes(qapp, pixels):
    exact, rounded = (equation(result) for result in ("0.666", "0.667"))
    assert "=" in exact and "≈" in rounded
    assert formula_width(rounded, pixels) == pytest.approx(formula_width(exact, pixels), abs=0.25)


def test_a_line_breaks_before_either_sign(qapp):
    for result in ("0.666", "0.667"):
        lines = wrap(equation(result), 24, formula_width("0.333 + 0.333 ", 24))
        assert lines[0] == "0.333 + 0.333"


@pytest.mark.parametrize("bold", [False, True])
def test_digits_are_all_of_one_width(qapp, bold):
    for font in (theme.font(20, bold=bold), theme.formula_font(20)):
        for text in ("1,111.11", "7,747.47", "9,876.23"):
            assert width_of(text, font) == pytest.approx(width_of("0,000.00", font), abs=0.3)
