"""A reward process as someone lists it: rows of outcomes.

A state without rows is an end, and so is one that only ever stays where it is with reward 0.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence, Sized
from functools import lru_cache
from itertools import count

import numpy as np

from tdsim.model.errors import InputError
from tdsim.model.limits import check_state_count
from tdsim.model.processes.decisions import DecisionProcess, Move, ended_at
from tdsim.model.processes.environment import Environment, counted, of_decisions
from tdsim.model.processes.process import (
    SUM_TOLERANCE,
    Outcome,
    OutcomeColumns,
    Process,
    absorbing_states,
    ending_at,
    start_in,
)


def chance_of(row: Outcome) -> float:
    """A listed process has a single phase."""
    return row.probability[0] if isinstance(row.probability, tuple) else row.probability


def of_table(title: str, rows: Sequence[Outcome]) -> Environment:
    """Repeated rows add up. Unless some rows are ways to start, the first state listed is."""
    states, starts = _states_and_starts(rows)
    table = (*starts, *(row for row in rows if row.state is not None))
    outcomes = _merged(table)
    absorbing = absorbing_states(outcomes)
    ends = dict.fromkeys(
        row.next_state
        for row in table
        if row.next_state not in states or row.next_state in absorbing
    )
    # An episode takes at least one step, so an end that is also a start remains a state.
    dropped = absorbing - {start.next_state for start in starts}
    states = {state: None for state in states if state not in dropped}
    kept = (row for row in outcomes if row.state not in dropped)
    process = Process(tuple(states), ending_at(ends, kept))
    description = _description(states, starts, ends)
    return Environment(title, description, process.states, process, table=OutcomeColumns(table))


def of_moves(title: str, moves: Sequence[Move]) -> Environment:
    """As `of_table`, but keeping any actions. They are at first chosen uniformly."""
    rows = [row for _, row in moves]
    if not any(action for action, _ in moves):
        return of_table(title, rows)
    states, starts = _states_and_starts(rows)
    absorbing = absorbing_states(rows)
    dropped = absorbing - {start.next_state for start in starts}
    states = {state: None for state in states if state not in dropped}
    kept = [
        Move(action, row._replace(label=row.label or usual_label(action, row)))
        for action, row in moves
        if row.state in states
    ]
    moves = [*(Move("", start) for start in starts), *ended_at(absorbing - dropped, kept)]
    decisions = DecisionProcess.of_moves(tuple(states), moves)
    ends = [end or "end" for end in decisions.ends]
    return of_decisions(title, _description(states, starts, ends), decisions)


def usual_label(action: str, row: Outcome) -> str:
    return f"action {action} to {row.next_state}" if action else f"to {row.next_state}"


def _states_and_starts(rows: Sequence[Outcome]) -> tuple[dict[str, None], list[Outcome]]:
    states = dict.fromkeys(row.state for row in rows if row.state is not None)
    if not states:
        raise InputError("the process has no rows")
    check_state_count(len(states))
    starts = [row for row in rows if row.state is None] or [start_in(next(iter(states)))]
    for start in starts:
        if start.next_state not in states:
            raise InputError(f"the start, {start.next_state!r}, is not a state that has rows")
    return states, starts


def _description(states: Sized, starts: Sequence[Outcome], ends: Collection[str | None]) -> str:
    opening = starts[0].next_state if len(starts) == 1 else f"one of {len(starts):,}"
    ending = f"finish at {_some([*map(str, ends)])}" if ends else "never finish"
    ending += " (the end)" * bool(set(ends) - {"end"})  # as other panels call it
    return f"{counted(len(states), 'state')}. Episodes start in {opening} and {ending}."


def _merged(table: Iterable[Outcome]) -> list[Outcome]:
    """With labels, with repeated rows added up, and without those that cannot happen."""
    chances: defaultdict[tuple[str | None, float, str | None, str], float] = defaultdict(float)
    for row in table:
        label = row.label or ("" if row.state is None else usual_label("", row))
        chances[row.state, row.reward, row.next_state, label] += chance_of(row)
    return [
        Outcome(state, chance, reward, to, label)
        for (state, reward, to, label), chance in chances.items()
        if chance
    ]


def listed_states(environment: Environment) -> tuple[str, ...]:
    """The states, and among them any ends that were listed with rows of their own."""
    named = (row.state for row in environment.table or () if row.state is not None)
    return tuple(dict.fromkeys(named)) or environment.states


def listed_row_numbers(environment: Environment) -> Sequence[int]:
    """The number by which files know each of the process's rows. They count ends' rows too."""
    assert environment.process
    if not environment.table or len(listed := listed_states(environment)) == environment.end:
        return range(len(environment.process.outcomes))
    place, kept = {state: i for i, state in enumerate((*listed, None))}, {*environment.states, None}
    rows = sorted(_merged(environment.table), key=lambda row: place[row.state])
    return [number for number, row in enumerate(rows) if row.state in kept]


@lru_cache(maxsize=4)
def ends_of(environment: Environment) -> dict[int, str]:
    """For each row of the process that ends an episode, the author's name for that end."""
    process = environment.process
    if not process or not environment.table or environment.decisions:
        return {}
    place = {state: i for i, state in enumerate((*process.states, None))}
    rows = sorted(
        (r for r in _merged(environment.table) if r.state in place), key=lambda r: place[r.state]
    )
    ending = np.flatnonzero(process.target == process.end).tolist()
    return {row: rows[row].next_state or "end" for row in ending}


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
        return tuple(environment.table)
    end = name_for_end(environment.states)
    return tuple(
        row._replace(next_state=row.next_state or end) for row in environment.process.outcomes
    )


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
    return " or ".join(names) if len(names) <= 3 else f"one of {len(names):,} terminal states"
