"""The experiments of Sutton and Barto's book, as studies that can then be changed."""

from functools import cache
from typing import NamedTuple

from tdsim.model.documents.measures import FALSE_STARTS, FINAL_ERROR, RETURN, TOTAL_STEPS
from tdsim.model.documents.study import AGAINST_ALPHA, BEST, BIAS_VARIANCE, CURVES, Series, Study
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.lists import read_list
from tdsim.model.parameters import ALPHA, BY_VISITS, LAMBDA, ONE_OVER_N, N

# Finer near 0, where the longest lookaheads do best.
ALPHAS = read_list(ALPHA, "0, 0.01, ..., 0.1, 0.15, ..., 1")
LAMBDAS = (0, 0.4, 0.8, 0.9, 0.95, 0.975, 0.99, 1)
STEPS = read_list(N, "1, 2, 4, ..., 512")


class Preset(NamedTuple):
    title: str
    description: str
    study: Study


def _short_walk(figure: str, *series: Series, episodes: int = 100, runs: int = 100) -> Study:
    return Study(built_in("random-walk"), 1, series, figure, episodes, runs)


def _long_walk(figure: str, *series: Series) -> Study:
    return Study(built_in("random-walk-19"), 1, series, figure, episodes=10)


_FORWARD, _BACKWARD, _TRUE_ONLINE = (
    Series(Learner(name), ALPHAS, LAMBDAS) for name in ("lambda-return", "td-lambda", "true-online")
)
_SUMMED = Series(Learner("lambda-return", updates="offline"), ALPHAS, LAMBDAS)

PRESETS = {
    "example-6.2": Preset(
        "Example 6.2: TD and MC",
        "Learning curves of TD(0) and Monte-Carlo on the five-state walk.",
        _short_walk(
            CURVES,
            Series(Learner("td0"), (0.05, 0.1, 0.15)),
            Series(Learner("mc"), (0.01, 0.02, 0.03, 0.04)),
        ),
    ),
    "figure-6.2": Preset(
        "Figure 6.2: batch",
        "TD(0) and Monte-Carlo, each replaying all episodes so far until it converges.",
        _short_walk(CURVES, *(Series(Learner(name, updates="batch")) for name in ("td0", "mc"))),
    ),
    "figure-7.2": Preset(
        "Figure 7.2: n-step TD",
        "Looking a few steps ahead beats both one step and the whole episode.",
        _long_walk(AGAINST_ALPHA, Series(Learner("n-step"), ALPHAS, STEPS)),
    ),
    "figure-12.3": Preset(
        "Figure 12.3: λ-return",
        "The book’s “off-line” λ-return waits for the end, then updates in order.",
        _long_walk(AGAINST_ALPHA, _FORWARD, Series(Learner("n-step"), ALPHAS, STEPS)),
    ),
    "figure-12.6": Preset(
        "Figure 12.6: TD(λ)",
        "The backward view matches the forward view until α is too large.",
        _long_walk(AGAINST_ALPHA, _BACKWARD, _FORWARD),
    ),
    "figure-12.8": Preset(
        "Figure 12.8: true online",
        "Dutch traces do slightly better than the λ-return itself.",
        _long_walk(AGAINST_ALPHA, _TRUE_ONLINE, _FORWARD),
    ),
    "best-lambda": Preset(
        "Which λ is best?",
        "Four methods, each at its best α for every λ.",
        _long_walk(BEST, _BACKWARD, _TRUE_ONLINE, _FORWARD, _SUMMED),
    ),
    "bias-variance": Preset(
        "Bias and variance",
        "Looking further ahead sheds bias sooner, and pays for it in variance.",
        _short_walk(
            BIAS_VARIANCE,
            Series(Learner("lambda-return"), (0.1,), (0, 0.4, 0.8, 0.9, 1)),
            episodes=40,
            runs=500,
        ),
    ),
}

_CLIFF_ALPHAS = read_list(ALPHA, "0.1, 0.2, ..., 1")
_EASY21_SARSA = Learner("sarsa-lambda", ONE_OVER_N, epsilon=BY_VISITS)


def _control(
    name: str, figure: str, measure: str, episodes: int, runs: int, *series: Series
) -> Study:
    return Study(built_in(name), 1, series, figure, episodes, runs, measure=measure)


@cache  # their environments take a moment to build, which a launch need not wait for
def control_presets() -> dict[str, Preset]:
    sarsa, expected, q_learning = (
        Learner(n, 0.5) for n in ("sarsa", "expected-sarsa", "q-learning")
    )
    return {
        "example-6.5": Preset(
            "Example 6.5: the wind",
            "Sarsa’s episodes get shorter: about 170 of them fit into 8,000 steps.",
            _control("windy-gridworld", CURVES, TOTAL_STEPS, 170, 100, Series(sarsa)),
        ),
        "example-6.6": Preset(
            "Example 6.6: the cliff",
            "Q-learning finds the shortest path, and earns less than Sarsa while it explores.",
            _control("cliff", CURVES, RETURN, 500, 500, Series(sarsa), Series(q_learning)),
        ),
        "figure-6.3": Preset(
            "Figure 6.3: Expected Sarsa",
            "Over the cliff’s first 100 episodes, Expected Sarsa does best at every α.",
            _control(
                "cliff",
                AGAINST_ALPHA,
                RETURN,
                100,
                200,
                *(Series(each, _CLIFF_ALPHAS) for each in (sarsa, expected, q_learning)),
            ),
        ),
        "figure-6.5": Preset(
            "Figure 6.5: maximisation bias",
            "Q-learning long prefers left, the wrong first action. Double Q-learning does not.",
            _control(
                "maximisation-bias",
                CURVES,
                FALSE_STARTS,
                300,
                2_000,
                Series(Learner("q-learning")),
                Series(Learner("double-q")),
            ),
        ),
        "easy21-lambda": Preset(
            "Easy21: which λ?",
            "The error of Sarsa(λ) after 1,000 hands, against the exact optimal values.",
            _control(
                "easy21",
                BEST,
                FINAL_ERROR,
                1_000,
                100,
                Series(_EASY21_SARSA, (), read_list(LAMBDA, "0, 0.1, ..., 1")),
            ),
        ),
    }


FIRST_PRESET = "figure-12.6"
