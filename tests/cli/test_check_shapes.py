"""The three shapes of a student's code, in prediction and control, and the known mistakes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tdsim.engine.simulation import Simulation
from tdsim.files.places import resource
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner, OwnCode


def template(name):
    return resource(f"templates/{name}.py").read_text(encoding="utf-8")


RETURNING_SARSA = """
def update(Q, s, a, r, s2, a2, done, alpha, gamma):
    return Q[s, a] + alpha * (r + (0 if done else gamma * Q[s2, a2]) - Q[s, a])
"""
WITHOUT_NEXT_ACTION = RETURNING_SARSA.replace("Q[s2, a2]", "Q[s2].max()").replace(" a2,", "")
EXPECTED_SARSA = WITHOUT_NEXT_ACTION.replace("gamma):", "gamma, epsilon):").replace(
    "Q[s2].max()", "((1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean())"
)
NUMPY_TD_LAMBDA = """
import numpy as np
STATES = "numbers"
def learn(V, episode, p):
    E = np.zeros(len(V))
    for s, r, s2 in episode:
        delta = r + (0 if s2 is None else p.gamma * V[s2]) - V[s]
        E *= p.gamma * p.lam
        E[s] += 1
        V += p.alpha * delta * E
"""
KEPT_TRACES = NUMPY_TD_LAMBDA.replace("np.zeros(len(V))", "p.memory.setdefault('E', 0 * V)")
SARSA_LAMBDA_LOOP = """
import numpy as np
def train(env, Q, episodes, alpha, gamma, epsilon, lam):
    def choose(s):
        return env.action_space.sample() if np.random.random() < epsilon else Q[s].argmax()
    for _ in range(episodes):
        E = np.zeros((env.observation_space.n, env.action_space.n))
        s, _ = env.reset()
        a, over = choose(s), False
        while not over:
            s2, r, terminated, truncated, _ = env.step(a)
            a2, over = choose(s2), terminated or truncated
            E[s, a] += 1
            Q += alpha * (r + gamma * Q[s2, a2] * (not terminated) - Q[s, a]) * E
            E *= gamma * lam
            s, a = s2, a2
"""
BACKWARD_MC_CONTROL = """
def learn(Q, episode, p):
    G = 0
    for s, a, r, _, _ in reversed(episode) if episode[-1][3] is None else ():
        G = r + p.gamma * G
        Q[s][a] += p.alpha * (G - Q[s][a])
"""
LAKE = "--env gym:FrozenLake-v1 --algorithm"


@pytest.fixture
def check(check):
    return lambda source, options: check(source, f"--episodes=10 {options}")


@pytest.mark.parametrize("shape", ["learn", "update", "train"])
@pytest.mark.parametrize("method", ["td0", "q-learning"])
def test_every_template_agrees_with_its_method(check, shape, method):
    status, said = check("", f"--new --shape {shape} --algorithm {method}")
    assert status == 0 and "after each of 10 episodes" in said


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (RETURNING_SARSA, "--algorithm sarsa"),
        (WITHOUT_NEXT_ACTION, "--env maximisation-bias --algorithm q-learning"),
        (NUMPY_TD_LAMBDA, "--env random-walk-19 --algorithm td-lambda"),
        (SARSA_LAMBDA_LOOP, f"{LAKE} sarsa-lambda"),
        (BACKWARD_MC_CONTROL, f"{LAKE} mc-control"),
    ],
    ids=["returned value", "uneven actions", "numpy", "loop", "backward"],
)
def test_code_as_courses_write_it_agrees(check, source, options):
    status, said = check(source, options)
    assert status == 0, said


@pytest.mark.parametrize(
    ("source", "right", "wrong", "options", "named"),
    [
        ("prediction_update", "parameters.gamma * ", "", "", "has no γ"),
        ("control_train", "parameters.gamma * ", "", f"{LAKE} q-learning", "has no γ"),
        ("prediction_train", "0 if terminated else ", "", "", "terminal state has a value"),
        ("control_update", "0 if terminated else ", "", "--algorithm q-learning", "terminal state"),
        ("prediction_learn", "= 0 if", "= 0.5 if", "", "counts as 0.5"),
        (
            "prediction_train",
            "if terminated else",
            "if terminated or truncated else",
            "",
            "cut-off",
        ),
        ("control_learn", "", "", "--algorithm sarsa", "max in place of the next action"),
        ("control_train", "", "", f"{LAKE} sarsa", "max in place of the next action"),
        (SARSA_LAMBDA_LOOP, "", "", f"{LAKE} q-lambda", "next action in place of the max"),
        (RETURNING_SARSA, "", "", "--algorithm expected-sarsa", "That is Sarsa."),
        (EXPECTED_SARSA, "", "", "--algorithm q-learning", "That is Expected Sarsa."),
        (KEPT_TRACES, "", "", "--algorithm td-lambda", "kept across episodes"),
        (NUMPY_TD_LAMBDA, "p.gamma * p.lam", "p.lam", "--algorithm td-lambda", "fade by γλ"),
    ],
    ids=range(13),
)
def test_a_known_mistake_is_named(check, source, right, wrong, options, named):
    source = source if "\n" in source else template(source)
    status, said = check(source.replace(right, wrong), options)
    assert status == 1 and named in said, said


def test_an_unknown_mistake_gets_an_example_and_no_name(check):
    status, said = check(RETURNING_SARSA.replace("(r +", "(2 * r +"), "--algorithm sarsa")
    assert status == 1 and "known mistake" not in said
    assert "is 1.5, and should be 1.2" in said  # 1 + 0.1 (6 − 1), and 1 + 0.1 (3 − 1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def update(V, s):\n    pass", "write update(values, state, reward"),
        ("def train(env, V, n, p):\n    env.reset()\n    while True: env.step(0)", "env.reset()"),
        ("def train(env, V, n, p):\n    env.reset(); env.step(0)\n    return V + 1", "Q = values"),
        (NUMPY_TD_LAMBDA.replace("STATES", "X").replace("p.lam", "0"), 'STATES = "numbers"'),
    ],
    ids=range(4),
)
def test_a_misused_shape_is_explained(check, source, message):
    status, said = check(source, "")
    assert status == 2 and message in said, said


def test_own_control_code_is_shown_with_the_values_of_its_twin():
    twin = Learner("q-learning", alpha=0.5)
    mine = replace(twin, code=OwnCode(Path("mine.py"), template("control_update")))
    scene = replace(Scene.of(built_in("cliff", {})), learners={1: twin, 2: mine})
    tracks = Simulation().frame(scene.at(20)).tracks
    assert tracks[1].action_values.min() < -1
    np.testing.assert_allclose(tracks[2].action_values, tracks[1].action_values)
