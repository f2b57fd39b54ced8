"""Episodes from a file or a text: typed, or as a table."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path

from tdsim.files.off_policy import BEHAVIOUR, POLICY, evaluating, names_a_column, pop_behaviour
from tdsim.files.tables.cells import flag_in
from tdsim.files.tables.columns import EPISODES, PROCESS, candidates
from tdsim.files.tables.episode_table import parse_episode_table
from tdsim.files.tables.headers import sheet_in
from tdsim.files.tables.matrix import matrix_in
from tdsim.files.tables.notation import parse_notation
from tdsim.files.tables.numbers import number_or_nan
from tdsim.files.tables.process_table import read_moves
from tdsim.files.tables.readings import check_choices, choices_in
from tdsim.files.tables.sheet import Sheet
from tdsim.files.tables.sources import read_table_text, without_json
from tdsim.files.text import about
from tdsim.model.errors import InputError
from tdsim.model.processes.behaviour import NO_POLICY
from tdsim.model.processes.environment import Environment

_SETTINGS = (*EPISODES.roles, BEHAVIOUR)


def read_episodes(path: Path, settings: Mapping[str, object] | None = None) -> Environment:
    def read(others: Mapping[str, object]) -> Environment:
        with about(path):
            choices = check_choices(others, _SETTINGS)
            return parse_episodes(read_table_text(path, choices), path.name, choices)

    return with_policies(read, settings or {})


def with_policies(
    read: Callable[[Mapping[str, object]], Environment], settings: Mapping[str, object]
) -> Environment:
    """Takes `policy` and `behaviour` from the settings, and applies them to what `read` gives."""
    behaviour = pop_behaviour(others := dict(settings))
    policy = others.pop(POLICY, None)
    if names_a_column(behaviour):
        others[BEHAVIOUR], behaviour = behaviour, None
        if policy is None:
            raise InputError(NO_POLICY)
    return evaluating(read(others), policy, behaviour)


def parse_episodes(text: str, title: str, settings: Mapping[str, object]) -> Environment:
    choices = check_choices(settings, _SETTINGS)
    if "order" in {**choices, **choices_in(without_json(text))}:
        return parse_notation(text, title, choices=choices)
    sheet = sheet_in(text)
    process = sheet if sheet and lists_a_process(sheet) and _sums_to_one(sheet) else matrix_in(text)
    if process:
        raise InputError(
            "this table of probabilities is a process, not episodes; use it as an environment",
            line=process.header_line,
        )
    if sheet is None:
        return parse_notation(text, title, choices=choices)
    return parse_episode_table(sheet, title, choices=choices)


def lists_a_process(sheet: Sheet) -> bool:
    """Whether it is a process. A log may have probabilities too, but it marks its episodes."""
    roles = set(candidates(sheet.names))
    if "probability" not in roles or len(roles & set(PROCESS.required)) < 3:
        return False
    if roles & {"episode", "step", "truncated"}:
        return False
    return not roles & {"terminated", "done"} or not _is_a_log(sheet)


def _is_a_log(sheet: Sheet) -> bool:
    """Whether nearly every row that is not flagged leads to the state of the row below it."""
    try:
        cells = next(sheet.blocks(sheet.place(PROCESS))).cells
    except InputError:
        return True
    flags = map(flag_in, cells.get("terminated") or cells["done"])
    rows = zip(cells["state"], cells["next_state"], flags, strict=True)
    joined = [to == below for (_, to, flag), (below, _, _) in pairwise(rows) if not flag]
    certain = all(number_or_nan(cell) == 1 for cell in cells["probability"])
    return (certain and sum(joined) > 0.9 * len(joined)) or not _sums_to_one(sheet)


def _sums_to_one(sheet: Sheet) -> bool:
    try:
        return bool(read_moves(sheet, sheet.place(PROCESS)))
    except InputError:
        return False
