import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tdsim.files.places import resource


def test_version(tdsim):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert tdsim.text("--version") == f"tdsim {project['project']['version']}\n"


def test_list(tdsim):
    listed = tdsim.json("list")
    assert set(listed) == {"environments", "algorithms", "lessons", "lectures"}
    assert "prediction" in listed["lectures"]
    assert listed["environments"][:2] == ["random-walk", "random-walk-19"]
    assert all(name in tdsim.text("list") for name in listed["algorithms"])


def test_solve_with_the_environments_own_parameters(tdsim):
    solved = tdsim.json("solve", "--env", "random-walk", "--set", "length=3")
    assert solved == {"true_values": pytest.approx({"A": 0.25, "B": 0.5, "C": 0.75})}
    assert "E          0.8333" in tdsim.text("solve", "--env", "random-walk")


def test_run_defaults(tdsim):
    spelled_out = "--algorithm td0 --alpha 0.1 --episodes 100 --runs 1 --seed 0 --initial 0.5"
    result = tdsim.json("run", "--env", "random-walk")
    assert result == tdsim.json("run", "--env", "random-walk", *spelled_out.split())
    assert len(result["rms_error"]) == 101
    assert result != tdsim.json("run", "--env", "random-walk", "--seed", 1)


@pytest.mark.parametrize(
    ("more", "value"), [((), 1.25), (("--episodes", 1), 0.5), (("--episodes", 3), 1.125)]
)
def test_data_is_used_once_unless_more_or_less_is_asked(tdsim, tmp_path, more, value):
    file = tmp_path / "episodes.txt"
    file.write_text("# two episodes\nA,1\n\nA, 2  # the second\n")
    result = tdsim.json("run", "--data", file, "--alpha", 0.5, *more)
    assert result == {"values": {"A": value}, "true_values": None, "rms_error": None}


def test_diverged_numbers_are_null(tdsim):
    method = ("--algorithm", "td-lambda", "--alpha", 1, "--lambda", 1)
    words = ("run", "--env", "random-walk-19", *method)
    result = tdsim.json(*words)
    assert set(result["values"].values()) == {None}
    assert result["rms_error"][0] == pytest.approx(0.3**0.5)
    assert f"diverged at episode {result['rms_error'].index(None)}." in tdsim.text(*words)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run --env nowhere", "not 'nowhere'"),
        ("run", "--env --data is required"),
        ("run --env random-walk --alpha 2", "alpha must be a number from 0 to 1, or 1/N"),
        ("run --env random-walk --gamma x", "gamma must be"),
        ("run --env random-walk --n 3", "td0 does not use n"),
        ("run --env random-walk --runs 0", "runs must be"),
        ("run --env random-walk --seed -1", "seed must be"),
        ("run --env random-walk --set width=3", "no parameter 'width'"),
        ("run --env random-walk --set length", "NAME=VALUE"),
        (
            "run --env random-walk --set length=2001",
            "length must be a whole number from 1 to 2,000",
        ),
        ("run --env random-walk-19 --episodes 1000000", "at most 20,000,000 steps"),
        ("run --data absent.txt", "absent.txt: cannot be read"),
        ("render -o picture.bmp", ".png or .pdf"),
        ("render --size huge -o picture.png", "--size must be"),
    ],
)
def test_bad_input_gets_one_line_with_the_cause(tdsim, words, cause):
    assert cause in tdsim.complaint(*words.split())


@pytest.mark.parametrize(
    ("words", "note", "said"),
    [
        ("run --env gridworld-continuing --algorithm mc", "learns nothing", True),
        ("run --data episodes.txt --algorithm mc", "learns nothing", True),
        ("run --data episodes.txt --algorithm mc", "1 of 4 episodes", True),
        ("run --data episodes.txt --algorithm td0", "learns nothing", False),
        ("run --env ab --algorithm mc", "learns nothing", False),
        ("run --env gridworld-continuing --gamma 1", "choose γ below 1", True),
        ("solve --env drifting-walk --set period=7", "until episode 7", True),
        ("solve --env random-walk", "until episode", False),
    ],
)
def test_numbers_that_could_mislead_come_with_a_note(tdsim, monkeypatch, words, note, said):
    monkeypatch.chdir(resource("examples"))
    assert (note in tdsim.text(*words.split())) == said


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve --env episodes.txt", "give them as data"),
        ("solve --env episodes.csv", "give them as data"),
        ("run --data process.csv", "use it as an environment"),
        ("run --data ../exercises/6.2.tdsim", "open it in the window"),
        ("solve --env ../exercises/6.2.tdsim", "open it in the window"),
    ],
)
def test_a_file_given_with_the_wrong_option_gets_a_hint(tdsim, monkeypatch, words, cause):
    monkeypatch.chdir(resource("examples"))
    assert cause in tdsim.complaint(*words.split())


def test_a_bad_option_leaves_no_template_behind(tdsim, tmp_path):
    assert "gamma must be" in tdsim.complaint("check", "--new", tmp_path / "a.py", "--gamma", 3)
    assert list(tmp_path.iterdir()) == []


def test_a_mistake_in_data_names_its_line(tdsim, tmp_path):
    file = tmp_path / "episodes.txt"
    file.write_text("A,1\nA,B,1\n")
    complaint = tdsim.complaint("run", "--data", file)
    assert "episodes.txt" in complaint and "line 2" in complaint and "'B'" in complaint


def test_a_small_command_loads_neither_qt_nor_numba():
    program = (
        "import sys; from tdsim.cli import main; main(['run', '--env', 'random-walk']);"
        "sys.exit(' '.join({'numba', 'PySide6'} & set(sys.modules)) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""
