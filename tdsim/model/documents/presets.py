"""The experiments of Sutton and Barto's book, as studies that can then be changed."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tdsim.model.documents.measures import FALSE_STARTS, FINAL_ERROR, RETURN, TOTAL_STEPS
from tdsim.model.documents.study import (
    AGAINST_ALPHA,
    BEST,
    BIAS_VARIANCE,
    CURVES,
    SINGLE_RUNS,
    SQUARED_ERROR,
    VALUES,
    WEIGHTS,
    Series,
    Study,
)
from tdsim.model.environments import baird, built_in
from tdsim.model.environments.blackjack_hand import HAND
from tdsim.model.environments.infinite_variance import AVERAGERS
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.lists import read_list
from tdsim.model.parameters import ALPHA, BY_VISITS, LAMBDA, ONE_OVER_N, UNWEIGHTED_ERROR, N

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

FIRST_PRESET = "figure-12.6"


@cache  # their environments take a moment to build, which a launch need not wait for
def control_presets() -> dict[str, Preset]:
    cliff, windy = built_in("cliff"), built_in("windy-gridworld")
    sarsa, expected, q = (Learner(name, 0.5) for name in ("sarsa", "expected-sarsa", "q-learning"))
    alphas = read_list(ALPHA, "0.1, 0.2, ..., 1")
    swept = tuple(Series(each, alphas) for each in (sarsa, expected, q))
    maximisers = Series(Learner("q-learning")), Series(Learner("double-q"))
    decaying = Learner("sarsa-lambda", ONE_OVER_N, epsilon=BY_VISITS)
    by_lambda = Series(decaying, (), read_list(LAMBDA, "0, 0.1, ..., 1"))
    gambles = built_in("maximisation-bias")
    return {
        "example-6.5": Preset(
            "Example 6.5: the wind",
            "Sarsa’s episodes get shorter: about 170 of them fit into 8,000 steps.",
            Study(windy, 1, (Series(sarsa),), CURVES, 170, 100, measure=TOTAL_STEPS),
        ),
        "example-6.6": Preset(
            "Example 6.6: the cliff",
            "Q-learning finds the shortest path, and earns less than Sarsa while it explores.",
            Study(cliff, 1, (Series(sarsa), Series(q)), CURVES, 500, 500, measure=RETURN),
        ),
        "figure-6.3": Preset(
            "Figure 6.3: Expected Sarsa",
            "Over the cliff’s first 100 episodes, Expected Sarsa does best at every α.",
            Study(cliff, 1, swept, AGAINST_ALPHA, 100, 200, measure=RETURN),
        ),
        "figure-6.5": Preset(
            "Figure 6.5: maximisation bias",
            "Q-learning long prefers left, the wrong first action. Double Q-learning does not.",
            Study(gambles, 1, maximisers, CURVES, 300, 2_000, measure=FALSE_STARTS),
        ),
        "easy21-lambda": Preset(
            "Easy21: which λ?",
            "The error of Sarsa(λ) after 1,000 hands, against the exact optimal values.",
            Study(built_in("easy21"), 1, (by_lambda,), BEST, 1_000, 100, measure=FINAL_ERROR),
        ),
    }


def _gradient_mc(features: str, alpha: float) -> Series:
    return Series(Learner("mc", alpha, features=features))


@cache
def beyond_table_presets() -> dict[str, Preset]:
    """On off-policy learning and on features."""
    walk, star = built_in("random-walk-1000"), built_in("baird")
    hand = built_in("blackjack-hand")
    averagers = tuple(map(Series, AVERAGERS))
    bases = (
        _gradient_mc(f"{kind}:{order}", alpha)
        for kind, alpha in (("polynomial", 1e-4), ("fourier", 5e-5))
        for order in (5, 20)
    )
    tilings = _gradient_mc("tiles:200x50", 1e-4 / 50), _gradient_mc("tiles:200x1", 1e-4)
    n_step = Series(Learner("n-step", features="groups:20"), ALPHAS, STEPS)
    return {
        "example-5.4": Preset(
            "Example 5.4: off-policy Blackjack",
            "Weighted importance sampling starts with far less error than ordinary.",
            Study(hand, 1, averagers, SQUARED_ERROR, 10_000, 100, state=HAND),
        ),
        "example-5.5": Preset(
            "Example 5.5: infinite variance",
            "Ordinary importance sampling never settles. Weighted is soon exactly right.",
            Study(built_in("infinite-variance"), 1, averagers, SINGLE_RUNS, 100_000, 10),
        ),
        "figure-9.1": Preset(
            "Figure 9.1: groups",
            "With ten groups, Monte-Carlo finds the staircase that fits the truth best.",
            Study(walk, 1, (_gradient_mc("groups:10", 2e-5),), VALUES, 100_000, 1),
        ),
        "figure-9.2": Preset(
            "Figure 9.2: n-step TD with groups",
            "With twenty groups, the long walk behaves like the table of Figure 7.2.",
            replace(Study(walk, 1, (n_step,), AGAINST_ALPHA, 10), error=UNWEIGHTED_ERROR),
        ),
        "figure-9.5": Preset(
            "Figure 9.5: Fourier or polynomials",
            "Fourier features learn faster and better than polynomials, whatever the order.",
            Study(walk, 1, tuple(bases), CURVES, 5_000, 30),
        ),
        "figure-9.10": Preset(
            "Figure 9.10: tilings",
            "Fifty shifted tilings end with less error than a single one.",
            Study(walk, 1, tilings, CURVES, 5_000, 30),
        ),
        "figure-11.2": Preset(
            "Figure 11.2: Baird’s counterexample",
            "Over 1,000 steps of off-policy TD, the weights run away.",
            Study(star, star.gamma, (Series(baird.TD),), WEIGHTS, 10),
        ),
        "figure-11.5": Preset(
            "Figure 11.5: TDC",
            "On the same steps, the gradient correction keeps the weights in bounds.",
            Study(star, star.gamma, (Series(baird.TDC),), WEIGHTS, 10),
        ),
    }


def all_presets() -> dict[str, Preset]:
    return PRESETS | control_presets() | beyond_table_presets()


def preset_of(study: Study) -> str | None:
    """The preset whose experiment this is, on any seed and however it is drawn."""
    alike = (
        name for name, each in all_presets().items() if each.study.experiment == study.experiment
    )
    return next(alike, None)
