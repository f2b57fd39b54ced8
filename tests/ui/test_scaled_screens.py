"""A laptop's screen at 125, 150 and 175%."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.parametrize(
    ("scale", "width", "height"), [(1.25, 1366, 768), (1.5, 1920, 1080), (1.75, 1920, 1080)]
)
def test_panels_are_crisp_and_the_transport_stays_on_the_screen(tmp_path, scale, width, height):
    screen = {"width": width, "height": height, "logicalDpi": 96 * scale, "logicalBaseDpi": 96}
    (tmp_path / "screens.json").write_text(json.dumps({"screens": [screen]}))
    variables = {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",  # a drive's colon would split it
        "PYTHONPATH": str(ROOT),
    }
    command = [sys.executable, "-m", "tests.scaled_screens"]
    found = json.loads(
        subprocess.check_output(command, cwd=tmp_path, env=os.environ | variables, timeout=300)
    )
    assert found["ratio"] == scale
    assert found["black"] == 0  # the light theme has none, so it would be an unpainted line
    # The palest text is 159 levels from paper. Enlarged from 100%, that step would be spread out.
    assert found["edge"] > 150
    assert found["transport"] == [True] * 3  # in a window, presenting, and at the largest size
