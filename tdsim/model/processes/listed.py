"""A reward process as someone lists it: rows of outcomes.

A state without rows is an end, and so is one that only ever stays where it is with reward 0.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import lru_cache
from itertools import count

import numpy as np

from tdsim.model.arrays import Flags, kinds_of, totals
from tdsim.model.errors import InputError
from tdsim.model.limits import check_state_count
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.environment import Environment, counted, of_decisions
from tdsim.model.processes.moves import Move, Moves, in_order_met, places_of
from tdsim.model.processes.process import SUM_TOLERANCE, Outcome, Process, start_in


def of_moves(title: str, moves: Iterable[Move]) -> Environment:
    """Unless some rows are ways to start, the first state listed is.

    Any actions are at first chosen uniformly. Without actions, repeated rows add up.
    """
    table = _starts_first(Moves.of(moves))
    starts, states = table.where(table.state == 0), in_order_met(table.state)[1:]
    # An episode takes at least one step, so an end that is also a start remains a state.
    absorbing = table.absorbing()
    dropped = absorbing & ~table.among(starts.next_state)
    kept = states[~dropped[states]]
    names, openings = table.named(kept), starts.named(starts.next_state)
    if table.action.any():
        rows = table.where(~dropped[table.state]).labelled().ending_at(absorbing & ~dropped)
        decisions = DecisionProcess.of_moves(names, rows)
        ends = [end or "end" for end in decisions.ends]
        return of_decisions(title, _description(names, openings, ends), decisions)
    is_end, arrivals = absorbing | ~table.among(states), in_order_met(table.next_state)
    rows = _merged(table)
    rows = rows.where(~dropped[rows.state]).ending_at(is_end)
    place = places_of(kept, len(table.names))
    columns = place[rows.state], rows.probability, rows.reward, place[rows.next_state]
    process = Process.of_arrays(names, *columns, rows.worded(rows.label))
    description = _description(names, openings, table.named(arrivals[is_end[arrivals]]))
    return Environment(title, description, process.states, process, table=table)


def _starts_first(table: Moves) -> Moves:
    states = in_order_met(table.state[table.state != 0])
    if not len(states):
        raise InputError("the process has no rows")
    check_state_count(len(states))
    if table.state.all():
        return table.after([Move("", start_in(table.named(states)[0]))])
    starts = table.next_state[table.state == 0]
    for start in starts[~table.among(states)[starts]].tolist():
        raise InputError(f"the start, {table.names[start]!r}, is not a state that has rows")
    if table.state[: len(starts)].any():
        return table.where(np.argsort(table.state != 0, kind="stable"))
    return table


def _description(states: Sized, starts: Sequence[str], ends: Collection[str]) -> str:
    opening = starts[0] if len(starts) == 1 else f"one of {len(starts):,}"
    ending = f"finish at {_some(list(ends))}" if ends else "never finish"
    ending += " (the end)" * bool(set(ends) - {"end"})  # as other panels call it
    return f"{counted(len(states), 'state')}. Episodes start in {opening} and {ending}."


def _merged(table: Moves) -> Moves:
    """With labels, with repeated rows added up, and without those that cannot happen."""
    table = table.labelled()
    kinds, firsts = kinds_of(table.label, table.reward, table.next_state, table.state)
    chances = totals(kinds, table.probability)
    return replace(table.where(firsts[chances != 0]), probability=chances[chances != 0])


def _by_state(environment: Environment) -> tuple[Moves, Flags]:
    """The merged rows in the process's order, and which of them it has kept."""
    assert environment.table
    rows, own = _merged(environment.table), {*environment.states, None}
    place = places_of(in_order_met(environment.table.state)[1:], len(rows.names))
    rows = rows.where(np.argsort(place[rows.state], kind="stable"))
    return rows, np.array([name in own for name in rows.names])[rows.state]


def listed_states(environment: Environment) -> tuple[str, ...]:
    """The states, and among them any ends that were listed with rows of their own."""
    table = environment.table
    return tuple(table.named(in_order_met(table.state)[1:])) if table else environment.states


def listed_row_numbers(environment: Environment) -> Sequence[int]:
    """The number by which files know each of the process's rows. They count ends' rows too."""
    assert environment.process
    if not environment.table or len(listed_states(environment)) == environment.end:
        return range(len(environment.process.outcomes))
    numbers: list[int] = np.flatnonzero(_by_state(environment)[1]).tolist()
    return numbers


@lru_cache(maxsize=4)
def ends_of(environment: Environment) -> dict[int, str]:
    """For each row of the process that ends an episode, the author's name for that end."""
    process = environment.process
    if not process or not environment.table or environment.decisions:
        return {}
    rows, kept = _by_state(environment)
    arrivals, ending = rows.next_state[kept], np.flatnonzero(process.target == process.end).tolist()
    return {row: rows.names[arrivals[row]] or "end" for row in ending}


def rows_numbered(environment: Environment, numbers: Sequence[int]) -> list[int]:
    """The rows of a saved episode; −1 for a number that is no row's.

    A file may go on stepping in an absorbing state. Steps after the end are left out.
    """
    assert environment.process
    row_of = {number: row for row, number in enumerate(listed_row_numbers(environment))}
    rows = [row_of.get(number, -1) for number in numbers]
    ended = (
        count
        for count, row in enumerate(rows, start=1)
        if row >= 0 and environment.process.target[row] == environment.process.end
    )
    return rows[: next(ended, None)]


def can_be_listed(environment: Environment) -> bool:
    """A table has no room for hidden states or for phases."""
    process = environment.process
    return process is not None and not environment.seen_as and len(process.probability) == 1


def table_of(environment: Environment) -> tuple[Outcome, ...]:
    assert environment.process and can_be_listed(environment)
    if environment.table:
        return tuple(environment.table.outcomes())
    end = name_for_end(environment.states)
    return tuple(
        row._replace(next_state=row.next_state or end) for row in environment.process.outcomes
    )


def moves_of(environment: Environment) -> list[Move]:
    """What `of_moves` takes."""
    if not environment.decisions:
        return [Move("", row) for row in table_of(environment)]
    end = name_for_end(environment.states)
    return [
        Move(action, row._replace(next_state=row.next_state or end))
        for action, row in environment.decisions.moves()
    ]


def name_for_end(taken: Container[str]) -> str:
    return next(name for primes in count() if (name := "end" + "′" * primes) not in taken)


def wrong_sums(groups: Sequence[str], chances: Sequence[float]) -> Iterator[tuple[int, str]]:
    """The first row of each group whose chances do not sum to 1, and the complaint."""
    sums: defaultdict[str, float] = defaultdict(float)
    first_rows: dict[str, int] = {}
    for row, (group, chance) in enumerate(zip(groups, chances, strict=True)):
        sums[group] += chance
        first_rows.setdefault(group, row)
    for group, total in sums.items():
        if abs(total - 1) > SUM_TOLERANCE:
            hint = "; fractions such as 1/3 are exact" if abs(total - 1) < 0.011 else ""
            yield first_rows[group], f"the probabilities {group} sum to {total:.7g}, not 1{hint}"


def _some(names: list[str]) -> str:
    """Few enough to read are named, so that a mistyped state stands out among the ends."""
    if len(names) > 8:
        return f"one of {len(names):,} terminal states"
    return f"{', '.join(names[:-1])} or {names[-1]}" if names[1:] else names[0]
