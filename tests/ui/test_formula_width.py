import pytest

from tdsim.model.arithmetic import equation
from tdsim.ui.drawing.typesetting import formula_width


@pytest.mark.parametrize("pixels", [16, 24, 48])
def test_a_line_keeps_its_width_when_its_sign_changes(qapp, pixels):
    exact, rounded = (equation("0.333 + 0.333", result) for result in ("0.666", "0.667"))
    assert "=" in exact and "≈" in rounded
    assert formula_width(rounded, pixels) == pytest.approx(formula_width(exact, pixels), abs=0.25)
