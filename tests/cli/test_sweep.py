import sys

import pytest

from tdsim.cli import main

WALK = ("--env", "random-walk-19", "--episodes", 4, "--runs", 3)


def test_each_result_is_the_mean_of_what_run_reports(tdsim):
    method = (*WALK, "--algorithm", "n-step")
    results = tdsim.json("sweep", *method, "--alpha", "0.2,1/N", "--n", "1,3")["results"]
    assert [(each["n"], each["alpha"]) for each in results] == [
        (n, alpha) for n in (1, 3) for alpha in (0.2, "1/N")
    ]
    for each in results:
        errors = tdsim.json("run", *method, "--alpha", each["alpha"], "--n", each["n"])["rms_error"]
        assert set(each) == {"alpha", "n", "rms_error", "diverged_runs"}
        assert each["rms_error"] == pytest.approx(sum(errors[1:]) / 4)


def test_a_diverged_setting_is_null_and_counted(tdsim):
    words = ("sweep", *WALK, "--algorithm", "td-lambda", "--lambda", 1, "--alpha", "0.01,1")
    calm, wild = tdsim.json(*words)["results"]
    assert calm["lambda"] == 1 and calm["rms_error"] < 1 and calm["diverged_runs"] == 0
    assert wild["rms_error"] is None and wild["diverged_runs"] > 0
    table = tdsim.text(*words)
    assert "diverged" in table.splitlines()[2]
    assert table.endswith(f"Least error: {calm['rms_error']:.4f}, at λ 1, α 0.01\n")


def test_data_has_only_divergence_to_count_and_both_outputs_say_why(tdsim, tmp_path, capsys):
    (file := tmp_path / "episodes.txt").write_text("A,0,B,1\nB,0\n")
    words = ("sweep", "--data", file, "--alpha", "0.1,0.2")
    assert tdsim.json(*words)["results"][1] == {"alpha": 0.2, "rms_error": None, "diverged_runs": 0}
    table = tdsim.text(*words)
    assert table.startswith("alpha  diverged runs\n") and "no true values" in table
    assert main([*map(str, words), "--json"]) == 0
    assert "no true values" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--alpha", ""), "alpha needs at least one value"),
        (("--alpha", "0.1,x"), "not 'x'"),
        (("--lambda", "0.5"), "td0 does not use lambda"),
        (("--updates", "batch", "--alpha", "0.1"), "does not use alpha"),
        (("--episodes", 0), "episodes must be"),
        (("--algorithm", "n-step", "--alpha", "0,0.001,...,1", "--n", "1,2,...,99"), "99,099"),
        (("--runs", 10**6, "--episodes", 10**5), "fewer runs"),
    ],
)
def test_empty_and_absurd_grids_are_refused(tdsim, words, cause):
    assert cause in tdsim.complaint("sweep", "--env", "random-walk", *words)


@pytest.mark.parametrize("terminal", [False, True])
def test_only_a_terminal_gets_a_progress_bar(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert main(["sweep", "--env", "loop", "--json"]) == 0
    printed = capsys.readouterr()
    assert ("%" in printed.err) == terminal
    assert printed.out.startswith('{"results"')
