"""Many ways for an episode to go on from one state, and the targets that they give."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.replay.recorder import SAMPLE
from tdsim.model.arrays import Floats, Index, Indices, Ints, totals
from tdsim.model.exact.target_spread import Origin, hidden_shares
from tdsim.model.processes.sampling import NO_HORIZON, restarted, uniform_draws
from tdsim.model.processes.tape import Tape

SAMPLES = 1_000
WHOLE = NO_HORIZON
_MOST_STEPS = 1_000_000  # in all the continuations together
_NEGLIGIBLE = 1e-12
_STREAM = (0, 0)  # two numbers, unlike the stream of any run (one) or steered episode (three)


class Continuations(NamedTuple):
    """Stretches of a tape. They may overlap."""

    tape: Tape
    starts: Ints  # places in the tape's rows
    lengths: Ints  # in steps


class Samples(NamedTuple):
    """Targets with V left open, so that each new V costs one product."""

    rewards: Floats  # [sample]
    states: Indices  # those that any of them bootstraps from
    weights: Floats  # [sample, place in `states`]
    ended: Ints  # the samples that reach the episode's end

    def under(self, values: Floats) -> Floats:
        return self.rewards + self.weights @ values[self.states]


@lru_cache(maxsize=16)
def sampled_targets(origin: Origin, seed: int, gamma: float, lam: float, n: int) -> Samples:
    """λ-returns that stop after n steps: λ = 1 makes them n-step returns, and n = WHOLE full."""
    if lam < 1:
        n = min(n, 1 + math.ceil(math.log(_NEGLIGIBLE, lam)) if lam else 1)
    tape, starts, lengths = continuations(origin, seed, n)
    sample = np.repeat(np.arange(len(starts)), lengths)
    lasts = np.cumsum(lengths) - 1
    depth = np.arange(len(sample)) - (lasts + 1 - lengths)[sample]
    rows = tape.rows[starts[sample] + 1 + depth]
    reached = tape.state_of_row[rows]

    decays = ((gamma * lam) ** np.arange(lengths.max(initial=0), dtype=np.float64))[depth]
    shares = gamma * (1 - lam) * decays
    shares[lasts] = gamma * decays[lasts]
    used = np.flatnonzero(shares)
    states, columns = np.unique(reached[used], return_inverse=True)
    weights = totals(sample[used] * len(states) + columns, shares[used], len(starts) * len(states))
    return Samples(
        totals(sample, decays * tape.reward_of_row[rows], len(starts)),
        states,
        weights.reshape(len(starts), len(states)),
        np.flatnonzero(reached[lasts] == origin.environment.end),
    )


def continuations(origin: Origin, seed: int, horizon: int) -> Continuations:
    """Every horizon cuts the same episodes short, unless too few whole ones can be drawn."""
    if origin.environment.process is None:
        tape, starts, lengths = _visits_in_data(origin)
    else:
        tape, starts, lengths = _drawn(origin, seed, WHOLE)
        if len(starts) < SAMPLES and horizon < WHOLE:
            tape, starts, lengths = _drawn(origin, seed, horizon)
    lengths = np.minimum(lengths, horizon)
    kept = max(1, int(np.searchsorted(np.cumsum(lengths), _MOST_STEPS, "right")))
    return Continuations(tape, starts[:kept], lengths[:kept])


@lru_cache(maxsize=4)
def _visits_in_data(origin: Origin) -> Continuations:
    """The state's visits, evenly thinned if they are many."""
    data = origin.environment.given
    visits = np.flatnonzero(origin.environment.source_of_row[data.rows] == origin.state) - 1
    visits = visits[:: max(1, math.ceil(len(visits) / SAMPLES))]
    lasts = data.bounds[np.searchsorted(data.bounds, visits, "right")] - 1
    return Continuations(data, visits, lasts - visits)


@lru_cache(maxsize=4)
def _drawn(origin: Origin, seed: int, horizon: int) -> Continuations:
    """Episodes of the process, with its ways to start replaced by the origin's hidden states."""
    environment, process = origin.environment, origin.process
    shares = hidden_shares(origin)
    hidden = np.flatnonzero(shares)
    table = restarted(environment.sampling_table, origin.phase, hidden, shares[hidden])
    table = table._replace(horizon=horizon)
    count = 16 * SAMPLES
    while True:
        rows, bounds = np.empty(count, Index), np.zeros(SAMPLES + 1, np.int64)
        draws = uniform_draws(seed, _STREAM, 0, count)
        episodes = SAMPLE(table, draws, 0, rows, bounds, steps=count)
        if episodes == SAMPLES or count >= _MOST_STEPS:
            break
        count = min(4 * count, _MOST_STEPS)
    states = environment.observed[table.target]
    tape = Tape(rows, bounds, states, process.reward).first(episodes)
    return Continuations(tape, tape.bounds[:-1], np.diff(tape.bounds) - 1)
