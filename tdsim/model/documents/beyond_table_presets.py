"""The book's experiments on off-policy learning and on features."""

from dataclasses import replace
from functools import cache

from tdsim.model.documents.presets import ALPHAS, STEPS, Preset
from tdsim.model.documents.study import (
    AGAINST_ALPHA,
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
from tdsim.model.parameters import UNWEIGHTED_ERROR


def _gradient_mc(features: str, alpha: float) -> Series:
    return Series(Learner("mc", alpha, features=features))


@cache  # their environments take a moment to build, which a launch need not wait for
def beyond_table_presets() -> dict[str, Preset]:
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
