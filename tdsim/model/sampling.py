"""Turns a seed into episodes. Saved scenes depend on every detail here; golden tests pin it."""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Indices, Ints
from tdsim.model.compilable import compilable
from tdsim.model.process import Process


class Odds(NamedTuple):
    """A process, laid out for drawing from."""

    first_row: Ints
    cumulative: Floats  # [phase, row]: the chance of this row or an earlier one of its state
    target: Indices
    phase_length: int
    time_limit: int


def odds_of(process: Process, phase_length: int, time_limit: int) -> Odds:
    sums = [
        np.cumsum(part, axis=1)
        for part in np.split(process.probability, process.first_row[1:-1], axis=1)
    ]
    cumulative = np.concatenate([part / part[:, -1:] for part in sums], axis=1)
    return Odds(
        process.first_row,
        np.ascontiguousarray(cumulative),
        process.target,
        phase_length,
        time_limit,
    )


def uniform_draws(seed: int, stream: tuple[int, ...], skip: int, count: int) -> Floats:
    """Draws from [0, 1). Raw PCG64 output is stable across NumPy versions; `Generator` is not."""
    generator = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=stream))
    generator.advance(skip)
    return (generator.random_raw(count) >> np.uint64(11)) * 2.0**-53


@compilable
def sample(odds: Odds, draws: Floats, first_episode: int, rows: Indices, bounds: Ints) -> int:
    """Fill `rows` and `bounds` with episodes, at one draw an outcome.

    Returns how many episodes were complete when the draws or the bounds ran out.
    """
    end = len(odds.first_row) - 2
    used = 0
    for k in range(len(bounds) - 1):
        phase = (first_episode + k) // odds.phase_length % len(odds.cumulative)
        state = end
        for _ in range(odds.time_limit + 1):
            if used == len(draws):
                return k
            rows[used] = choose_row(odds, phase, state, draws[used])
            state = odds.target[rows[used]]
            used += 1
            if state == end:
                break
        bounds[k + 1] = used
    return len(bounds) - 1


@compilable
def choose_row(odds: Odds, phase: int, state: int, draw: float) -> int:
    """The state's first row whose cumulative chance exceeds `draw`, by bisection."""
    row = odds.first_row[state]
    candidates = odds.first_row[state + 1] - row
    while candidates > 1:
        half = candidates // 2
        # Arithmetic in place of a branch: no processor can predict a random draw.
        row += half * (odds.cumulative[phase, row + half - 1] <= draw)
        candidates -= half
    return int(row)
