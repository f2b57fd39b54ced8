"""Importance sampling: ρ_t = π(A_t | S_t) / b(A_t | S_t), and how each correction uses it.

Without a correction there is no `Importance`, and every factor here is 1.
"""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Indices
from tdsim.model.compilable import compilable

NONE, ORDINARY, WEIGHTED, PER_DECISION = "none", "ordinary", "weighted", "per-decision"
CORRECTIONS = (NONE, ORDINARY, WEIGHTED, PER_DECISION)


class Importance(NamedTuple):
    ordinary: bool
    weighted: bool
    ratio_of_row: Floats
    ratios: Floats  # ρ_t, in the present episode
    to_end: Floats  # ρ_t … ρ_{T−1}


def new_importance(correction: str, ratio_of_row: Floats, steps: int) -> Importance:
    ratios, to_end = np.ones((2, steps + 1))
    return Importance(correction == ORDINARY, correction == WEIGHTED, ratio_of_row, ratios, to_end)


@compilable
def read_ratios(importance: Importance | None, rows: Indices) -> None:
    """For the episode that these outcomes make."""
    if importance is None:
        return
    product = 1.0
    for t in range(len(rows) - 2, -1, -1):
        importance.ratios[t] = ratio = importance.ratio_of_row[rows[t + 1]]
        importance.to_end[t] = product = product * ratio if ratio else 0.0


@compilable
def correction(importance: Importance | None, t: int, horizon: int, T: int) -> tuple[float, float]:
    """What multiplies a target, and what weighs its update: one of them is W = ρ_t … ρ_{horizon−1}.

    Ordinary: V += α (W G − V). Weighted: V += α W (G − V), and N sums W.
    """
    if importance is None:
        return 1.0, 1.0
    W = importance.to_end[t]
    if horizon < T:
        W = 1.0
        for k in range(t, horizon):
            W *= importance.ratios[k]
            if W == 0:
                break
    return (W if importance.ordinary else 1.0), (W if importance.weighted else 1.0)


@compilable
def per_decision(importance: Importance | None, t: int) -> float:
    """ρ_t, if each step is corrected by itself."""
    if importance is None:
        return 1.0
    return 1.0 if importance.ordinary or importance.weighted else float(importance.ratios[t])
