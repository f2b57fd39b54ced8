"""Lays an environment out for acting in."""

from functools import lru_cache
from threading import Condition

import numpy as np
from cachetools import LRUCache, cached

from tdsim.engine.replay.recorder import smallest_table
from tdsim.model.arrays import Index, Indices, Ints
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Process
from tdsim.model.processes.sampling import CUT_OFF_STEPS, sampling_table_of
from tdsim.model.processes.world import World

TIME_LIMIT = 10_000  # steps, where an end exists


@cached(LRUCache(8), condition=Condition())
def world_of(environment: Environment, /) -> World:
    """Given episodes make a world that can only be replayed."""
    actions, process = environment.require_actions("control"), environment.decisions
    if process is None:
        unused, data, pairs = smallest_table(), environment.given, environment.pair_of_row
        return World(unused, 0, actions.first_pair, pairs, data.state_of_row, data.reward_of_row)

    rows, states, order = process.rows, environment.end, decision_rows(environment)
    exploring_start = process.actions.pairs + 1
    source = np.append(rows.pair[order], np.full(states, exploring_start))
    target = np.append(process.target[order], np.arange(states))
    reward = np.append(rows.reward[order], np.zeros(states))
    chance = np.append(process.chance[order], np.full(states, 1 / states))
    one_step = Process.of_arrays(
        [""] * exploring_start, source, chance, reward, np.full(len(source), exploring_start)
    )
    return World(
        sampling_table_of(one_step, 1)._replace(target=process.actions.first_pair[target]),
        TIME_LIMIT if process.reachable[-1] else CUT_OFF_STEPS,
        actions.first_pair,
        np.append(environment.observed_pair, [actions.pairs] * 2).astype(Index)[source],
        environment.observed[target],
        reward,
    )


@lru_cache(maxsize=8)
def decision_rows(environment: Environment) -> Ints:
    """The decision process's row for each of the world's, but for the exploring starts."""
    assert environment.decisions
    possible = np.flatnonzero(environment.decisions.chance)
    return possible[np.argsort(environment.decisions.rows.pair[possible], kind="stable")]


def outcomes_of(environment: Environment, rows: Indices | Ints) -> list[tuple[str, str | None]]:
    """For each of these rows of the world, its label and the state or end that it leads to."""
    process, order = environment.decisions, decision_rows(environment)
    assert process
    places, columns = (*process.states, *process.ends), process.rows
    return [
        (process.labels[columns.label[order[row]]], places[columns.destination[order[row]]])
        if row < len(order)
        else ("", places[row - len(order)])
        for row in rows.tolist()
    ]
