import pytest

from tdsim.cli import main
from tdsim.engine.own_code import runner
from tdsim.files.places import resource

TEMPLATE = resource("my_algorithm.py").read_text(encoding="utf-8")
TD_LAMBDA = """
def learn(values, episode, p):
    traces = {}
    for state, reward, after in episode:
        delta = reward + p.gamma * values.get(after, 0) - values[state]
        traces = {s: p.gamma * p.lam * e for s, e in traces.items()}
        traces[state] = traces.get(state, 0) + 1
        for s, e in traces.items():
            values[s] += p.alpha * delta * e
"""
AVERAGING_MC = """
def learn(values, episode, p):
    print("chatter")
    G, values = 0, dict(values)
    for state, reward, _ in reversed(episode) if episode[-1][2] is None else ():
        G = reward + p.gamma * G
        p.memory[state] = p.memory.get(state, 0) + 1
        values[state] += (G - values[state]) / p.memory[state]
    return values
"""


@pytest.fixture
def check(tmp_path, capsys):
    def run(source, options=""):
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        status = main(["check", str(tmp_path / "mine.py"), *options.split()])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (TEMPLATE, "--algorithm td0"),
        (TD_LAMBDA, "--algorithm td-lambda --env student"),
        (AVERAGING_MC, "--algorithm mc --alpha 1/N"),
    ],
)
def test_right_code_agrees(check, source, options):
    status, said = check(source, options)
    assert status == 0 and "It agrees with" in said


def test_the_first_parting_and_a_short_example_are_shown_with_both_numbers(check):
    status, said = check(TEMPLATE, "--algorithm td-lambda --alpha 0.5 --lambda 0.5")
    assert status == 1
    assert "parts from TD(λ) in episode 1: your V(A) is 0.25, and should be" in said
    # δ is 3 + 2 − 1 = 4 and then −2 − 2 = −4, which reaches A with a trace of ½.
    assert "Try A,3,B,-2 from V: A 1, B 2, γ 1: your V(A) is 3, and should be 2." in said


def test_a_forgotten_discount_is_found_although_this_run_has_none(check):
    status, said = check(TEMPLATE.replace("parameters.gamma * ", ""), "--algorithm td0")
    assert status == 1 and "on this run, but not on every episode" in said and "γ 0.5" in said


def test_replacing_traces_are_told_from_accumulating_ones(check):
    assert "Try A,3,A,-2 " in check(TD_LAMBDA, "--algorithm td-lambda --trace replacing")[1]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def learn(v, e, p):\n    v['A'] /= 0", "mine.py: line 2: ZeroDivisionError"),
        ("def learn(v, e, p):\n    while True: pass", "line 2: still running after"),
        ("def learn(v, e, p)\n", "line 1: SyntaxError"),
        ("x = 1", "no function learn"),
        ("def learn(v, e, p):\n    v['B'] = 'x'", "left values['B'] as 'x'"),
        ("def learn(v, e, p):\n    input()", "line 2: EOFError"),
        ("import os\nos._exit(3)", "its process stopped"),
    ],
)
def test_broken_code_becomes_a_message(check, monkeypatch, source, message):
    monkeypatch.setattr(runner, "PATIENCE", 1.0)
    status, said = check(source)
    assert status == 2 and message in said and "Traceback" not in said


def test_the_template_never_overwrites_a_file(check):
    status, said = check("mine", "--new")
    assert status == 2 and "exists already" in said
