"""Off-policy targets: whatever stands in V += α (target − V) once a correction is applied.

Ordinary: W G. Weighted: V + W (G − V). Per-decision: each reward, or with traces each δ,
times the ratios so far. G − V is the discounted sum of the δ, so all are sums along the episode.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.continuations import WHOLE, continuations
from tdsim.model.arrays import Floats, Indices, Ints, totals
from tdsim.model.exact.corrected_spread import CorrectedSum, all_terms_spread, n_terms_spread
from tdsim.model.exact.target_spread import Origin, Spread

_ROUNDING = 1e-12


class Correcting(NamedTuple):
    """One kind of target."""

    n: int
    decay: float  # γ, or with traces γλ
    per_decision: bool
    of_errors: bool  # it is V plus a sum of δ, and not a sum of rewards


class _Terms(NamedTuple):
    """The terms of the sampled targets, without those whose factor is 0."""

    sample: Ints
    rows: Indices
    factors: Floats
    last_states: Indices  # [sample]
    last_factors: Floats


def corrected_samples(
    origin: Origin, seed: int, gamma: float, values: Floats, kind: Correcting, *, ended: bool
) -> Floats:
    """With `ended`, only of the continuations that reach the episode's end."""
    terms, environment = _terms(origin, seed, kind), origin.environment
    gains = _gains(origin, gamma, values, kind, terms.rows)
    sums = totals(terms.sample, terms.factors * gains, len(terms.last_states))
    rest = (
        values[origin.state] if kind.of_errors else terms.last_factors * values[terms.last_states]
    )
    samples: Floats = (sums + rest)[(terms.last_states == environment.end) | (not ended)]
    return samples


def corrected_spread(origin: Origin, gamma: float, values: Floats, kind: Correcting) -> Spread:
    gains = _gains(origin, gamma, values, kind, slice(None))
    terms = CorrectedSum(gains, kind.decay, kind.per_decision)
    if kind.n == WHOLE:
        mean, variance = all_terms_spread(origin, terms)
    else:
        last = values[origin.environment.observed] * (not kind.of_errors)
        mean, variance = n_terms_spread(origin, terms, kind.n, last)
    return Spread(mean + float(values[origin.state]) * kind.of_errors, variance)


def _gains(
    origin: Origin, gamma: float, values: Floats, kind: Correcting, rows: Indices | slice
) -> Floats:
    given = origin.environment.given
    rewards = given.reward_of_row[rows]
    if not kind.of_errors:
        return rewards
    before = values[origin.environment.source_of_row[rows]]
    errors = rewards + gamma * values[given.state_of_row[rows]] - before
    # An error of rounding alone, under an infinite sum of ratios, would make a variance infinite.
    return np.where(abs(errors) < _ROUNDING * abs(before), 0.0, errors)


@lru_cache(maxsize=8)
def _terms(origin: Origin, seed: int, kind: Correcting) -> _Terms:
    tape, starts, lengths = continuations(origin, seed, kind.n)
    ratios = origin.environment.ratio_of_row
    paths = [tape.rows[start + 1 :][:steps] for start, steps in zip(starts, lengths, strict=True)]
    discounts = kind.decay ** np.arange(lengths.max(initial=0) + 1, dtype=np.float64)
    with np.errstate(all="ignore"):
        products = [np.nan_to_num(ratios[path].cumprod()).clip(max=1e100) for path in paths]
    each = [(W if kind.per_decision else W[-1]) * discounts[: len(W)] for W in products]
    rows, factors = np.concatenate([tape.rows[:0], *paths]), np.concatenate([np.empty(0), *each])
    sample, used = np.repeat(np.arange(len(paths)), lengths), factors != 0
    last_states = tape.state_of_row[tape.rows[starts + lengths]]
    last_factors = np.array([W[-1] for W in products]) * discounts[lengths]
    return _Terms(sample[used], rows[used], factors[used], last_states, last_factors)
