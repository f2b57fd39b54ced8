"""Turns a seed into episodes. Saved scenes depend on every detail here; golden tests pin it."""

from typing import NamedTuple

import numpy as np
from numpy.random import PCG64, SeedSequence  # now: NumPy would import it late, on a worker

from tdsim.model.arrays import Flags, Floats, Indices, Ints
from tdsim.model.compilable import compilable
from tdsim.model.processes.process import Process

# An episode that can no longer end is cut off at the next multiple of so many steps. Cutting off
# one that still can would leave Monte-Carlo with the short ones.
CUT_OFF_STEPS = 100
NO_HORIZON = 2**31  # more steps than any episode has


class SamplingTable(NamedTuple):
    """A process, laid out for drawing from."""

    first_row: Ints
    cumulative: Floats  # [phase, row]: the chance of this row or an earlier one of its state
    guide: Ints  # [phase, row]: for the j-th of a state's n rows, where a draw of j/n lands
    target: Indices
    trapped: Flags  # [state]: the end cannot be reached from it
    phase_length: int
    steps_taken: int = 0  # before the start, if episodes are resumed midway
    horizon: int = NO_HORIZON  # no more steps are drawn, even of an episode that could end


def sampling_table_of(process: Process, phase_length: int) -> SamplingTable:
    counts, cumulative = np.diff(process.first_row), np.empty_like(process.probability)
    for count in set(counts.tolist()):  # states with as many rows are summed together
        rows = process.first_row[:-1][counts == count, None] + np.arange(count)
        sums = process.probability[:, rows].cumsum(axis=-1)
        cumulative[:, rows] = sums / sums[..., -1:]
    state, first = process.source, process.first_row[process.source]
    # A hair early, since the draw times n may round up to j.
    draws = state + (np.arange(len(state)) - first) / counts[state] - 1e-9
    guide = np.array([(state + each).searchsorted(draws, "right") for each in cumulative])
    guide = np.maximum(guide, first)
    trapped = np.append(process.trapped, False)
    return SamplingTable(
        process.first_row, cumulative, guide, process.target, trapped, phase_length
    )


def restarted(table: SamplingTable, phase: int, states: Ints, chances: Floats) -> SamplingTable:
    """One phase of the process, with episodes starting in these states instead."""
    own, cumulative = table.first_row[-2], np.cumsum(chances)
    return SamplingTable(
        np.append(table.first_row[:-1], own + len(states)),
        np.append(table.cumulative[phase, :own], cumulative / cumulative[-1])[None],
        np.append(table.guide[phase, :own], np.full(len(states), own))[None],
        np.append(table.target[:own], states).astype(table.target.dtype),
        table.trapped,
        table.phase_length,
    )


def uniform_draws(seed: int, stream: tuple[int, ...], skip: int, count: int) -> Floats:
    """Draws from [0, 1). Raw PCG64 output is stable across NumPy versions; `Generator` is not."""
    generator = PCG64(SeedSequence(seed, spawn_key=stream))
    generator.advance(skip)
    raw = generator.random_raw(count)
    raw >>= np.uint64(11)
    draws: Floats = raw.view(np.int64).astype(np.float64)  # signed ones convert much faster
    draws *= 2.0**-53
    return draws


@compilable
def sample(
    table: SamplingTable, draws: Floats, first_episode: int, rows: Indices, bounds: Ints
) -> int:
    """Fill `rows` and `bounds` with episodes, at one draw an outcome.

    Returns how many episodes were complete when the draws or the bounds ran out.
    """
    end = len(table.first_row) - 2
    used = 0
    for k in range(len(bounds) - 1):
        phase = (first_episode + k) // table.phase_length % len(table.cumulative)
        state = end
        for step in range(table.steps_taken, table.horizon + 1):
            if used == len(draws):
                return k
            rows[used] = choose_row(table, phase, state, draws[used])
            cut_off = is_cut_off(table, state, step)
            state = table.target[rows[used]]
            used += 1
            if state == end or cut_off:
                break
        bounds[k + 1] = used
    return len(bounds) - 1


@compilable
def is_cut_off(table: SamplingTable, state: int, step: int) -> bool:
    """Whether an episode stops after its step number `step`, which left `state`."""
    return bool(table.trapped[state] and step % CUT_OFF_STEPS == 0)


@compilable
def choose_row(table: SamplingTable, phase: int, state: int, draw: float) -> int:
    """The state's first row whose cumulative chance exceeds `draw`."""
    first = table.first_row[state]
    row = table.guide[phase, first + int(draw * (table.first_row[state + 1] - first))]
    row += table.cumulative[phase, row] <= draw  # usually enough, and needs no branch
    while table.cumulative[phase, row] <= draw:
        row += 1
    return int(row)
