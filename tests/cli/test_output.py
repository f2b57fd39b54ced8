"""What the command line prints for unusual numbers, names and disks."""

import subprocess
import sys
from pathlib import Path

import pytest

from tdsim.cli import main


@pytest.fixture
def process(tmp_path):
    def write(rows):
        path = tmp_path / "process.csv"
        path.write_text(f"state,next_state,probability,reward\n{rows}\n", encoding="utf-8")
        return path

    return write


def test_tiny_values_keep_their_digits(tdsim, process):
    path = process("A,B,1,1e-12\nB,end,1,2e-12")
    assert "3.000e-12" in tdsim.text("solve", "--env", path)
    assert "2.000e-12   2.000e-12" in tdsim.text("run", "--env", path, "--alpha", 1)


def test_rounding_error_beside_larger_values_is_zero(tdsim, process):
    path = process("A,B,1,0.1\nB,C,1,0.2\nC,end,1,-0.3")
    assert tdsim.text("solve", "--env", path).splitlines()[1].split() == ["A", "0.0000"]


def test_a_right_to_left_name_is_marked_off_from_its_number(tdsim, process):
    path = process("בית ספר,end,1,-2")
    assert "\u200eבית ספר\u200e     -2.0000" in tdsim.text("solve", "--env", path)
    assert tdsim.json("solve", "--env", path)["true_values"] == {"בית ספר": -2}


def test_a_large_value_that_discounting_allows_is_not_divergence(tdsim, tmp_path):
    (path := tmp_path / "loop.txt").write_text("A,1,A")
    found = tdsim.json(
        "run", "--data", path, "--gamma", 0.9999999, "--alpha", 1, "--episodes", 1_100_000
    )
    assert found["values"]["A"] == pytest.approx(1e7 * (1 - 0.9999999**1_100_000))


def test_divergence_is_noted_beside_json(capsys):
    words = "run --env random-walk-19 --algorithm td-lambda --lambda 1 --alpha 1 --json"
    assert main(words.split()) == 0
    assert "A run diverged at episode" in capsys.readouterr().err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", ["list", "run --env random-walk --episodes 900 --json"])
def test_a_full_disk_gets_one_clear_message(words):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "tdsim", *words.split()]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    assert ended.stderr == "tdsim: the output could not be written: No space left on device\n"
