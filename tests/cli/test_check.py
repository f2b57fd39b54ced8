import pytest

from tdsim.engine.own_code import runner
from tdsim.files.places import resource

TEMPLATE = resource("templates/prediction_learn.py").read_text(encoding="utf-8")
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
BOOK_MC = """
def learn(values, episode, p):
    G = 0
    for state, reward, _ in reversed(episode) if episode[-1][2] is None else ():
        G = p.gamma * G + reward
        values[state] += p.alpha * (G - values[state])
"""
BACKWARD_LAMBDA_RETURN = """
def learn(values, episode, p):
    old = dict(values)
    G = old.get(episode[-1][2], 0)
    for state, reward, after in reversed(episode):
        G = reward + p.gamma * ((1 - p.lam) * old.get(after, 0) + p.lam * G)
        values[state] += p.alpha * (G - values[state])
"""
FLOAT32_ARRAY = """
import numpy as np
def learn(values, episode, p):
    index = {state: i for i, state in enumerate(values)}
    V = np.array([*values.values(), 0], np.float32)
    for state, reward, after in episode:
        V[index[state]] += p.alpha * (reward + p.gamma * V[index.get(after, -1)] - V[index[state]])
    return V[:-1]
"""
COUNTING_MC = AVERAGING_MC.replace("p.memory", "N")
LISTED_STATES = TD_LAMBDA.replace("traces = {}", "traces = {str(s): 0 for s in range(1, 20)}")


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (TEMPLATE, "--algorithm td0"),
        (TD_LAMBDA, "--algorithm td-lambda --env student"),
        (AVERAGING_MC, "--algorithm mc --alpha 1/N"),
        ("N = {}" + COUNTING_MC, "--algorithm mc --alpha 1/N"),
        (COUNTING_MC.replace("p):", "p, N={}):"), "--algorithm mc --alpha 1/N"),
        (AVERAGING_MC.replace("return values", "return values, 1"), "--algorithm mc --alpha 1/N"),
        (FLOAT32_ARRAY, "--algorithm td0 --episodes 3000 --alpha 0.002"),
        (FLOAT32_ARRAY, "--algorithm td0 --env gridworld"),
        (LISTED_STATES, "--algorithm td-lambda --env random-walk-19"),
        (TEMPLATE + "    return [delta] * len(episode)", "--algorithm td0"),
        (TEMPLATE + "        print('δ =', delta)", "--algorithm td0 --env loop"),
    ],
)
def test_right_code_agrees(check, source, options):
    status, said = check(source, options)
    assert status == 0 and "It agrees with" in said and "order" not in said


def test_counts_in_a_neighbouring_file_start_afresh_too(check, tmp_path):
    (tmp_path / "tables.py").write_text("N = {}")
    assert check("from tables import N" + COUNTING_MC, "--algorithm mc --alpha 1/N")[0] == 0


@pytest.mark.parametrize(
    ("source", "method"), [(BOOK_MC, "mc"), (BACKWARD_LAMBDA_RETURN, "lambda-return")]
)
def test_a_backward_loop_differs_only_in_order(check, source, method):
    status, said = check(source, f"--algorithm {method}")
    assert status == 0 and "Only the order differs" in said


def test_states_that_monte_carlo_leaves_out_are_not_compared(check, tmp_path):
    rows = "A,B,0.5,1", "A,trap,0.5,0", "B,end,1,2", "trap,trap,1,-1"
    (path := tmp_path / "p.csv").write_text(
        "\n".join(["state,next_state,probability,reward", *rows])
    )
    options = f"--env {path} --gamma 0.9 --algorithm mc --alpha 1/N"
    status, said = check(AVERAGING_MC, options)
    assert status == 0 and "Not compared: 2 states" in said
    status, said = check(AVERAGING_MC.replace("G = reward", "G = 2 * reward"), options)
    assert status and "V(B) is 4, and should be 2" in said


def test_a_mistake_in_a_backward_loop_is_found_despite_its_order(check):
    status, said = check(BOOK_MC.replace("p.gamma * ", ""), "--algorithm mc")
    assert status == 1 and "on this run, but not on every episode" in said and "γ 0.5" in said


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (FLOAT32_ARRAY.replace("p.alpha", "p.alpha * 1.001"), "--algorithm td0", "Try A,3 "),
        (TEMPLATE.replace("in episode:", "in episode[::-1]:"), "--algorithm td0", "It parts"),
        (TEMPLATE, "--algorithm td0 --updates offline --alpha 0.0001", "α 0.5: your"),
        (TEMPLATE, "--algorithm td0 --updates offline", "agree under “online”"),
        (BOOK_MC, "--algorithm mc --visits first", "agree under “every visit”"),
        (AVERAGING_MC, "--algorithm mc", "agree under “α 1/N”"),
    ],
)
def test_small_mistakes_and_other_variants_are_found(check, source, options, message):
    status, said = check(source, options)
    assert status == 1 and message in said


def test_a_parameter_of_another_method_says_which_to_choose(check):
    status, said = check(TD_LAMBDA, "--algorithm td0")
    assert status == 2 and "line 6: there is no parameters.lam" in said
    assert "checked as TD(0)" in said and "td-lambda" in said


def test_the_first_difference_and_a_short_example_are_shown_with_both_numbers(check):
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
        ("def learn(v, e, p):\n    return [0.5] * 7", "returned 7 items for 5 states"),
        ("def learn(v, e, p):\n    p.step_size", "no parameters.step_size: it has gamma, alpha"),
        ("def learn(v, e, p):\n    v[e[-1][2]]", "where next_state is None, is worth 0"),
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


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        ("dp", "cannot be DP or batch"),
        ("td0 --updates batch", "cannot be DP or batch"),
        ("double-q", "whose coin it does not share"),
        ("tdc", "keeps a table, so it cannot be compared with TDC"),
    ],
)
def test_a_method_that_cannot_be_checked_is_refused(check, method, reason):
    status, said = check(TEMPLATE, f"--algorithm {method}")
    assert status == 2 and reason in said
