"""A process's Bellman equations, written out as formulas."""

import numpy as np

from tdsim.model.arrays import totals
from tdsim.model.notation.formula import brief, upright
from tdsim.model.processes.process import Process


def bellman_equation(process: Process, state: int, gamma: float, most_terms: int) -> str:
    """v(s) = r + γ Σ p v(s′), with the expected reward for r. The end is worth 0 and left out."""
    rows = process.rows_from(state)
    chances, targets = process.probability[0, rows], process.target[rows]
    reward = round(float(chances @ process.reward[rows]), 12)
    onwards = totals(targets, chances, process.end + 1)[: process.end]
    followers = np.flatnonzero(onwards).tolist() if gamma else []
    terms = [_times(onwards[to], _value(process, to)) for to in followers[:most_terms]]
    terms += ["…"] * (len(followers) > most_terms)
    parts = [brief(reward)] if reward or not terms else []
    if terms and gamma != 1:
        parts.append(f"{brief(gamma)} [{' + '.join(terms)}]")
    else:
        parts += terms
    return f"{_value(process, state)} = {' + '.join(parts)}"


def _value(process: Process, state: int) -> str:
    return f"v({upright(process.states[state])})"


def _times(chance: float, value: str) -> str:
    return value if brief(chance) == "1" else f"{brief(chance)} {value}"
