"""An environment from what a user gives: a built-in's name, a file, `gym:ID` or an object."""

import os
from collections.abc import Mapping
from pathlib import Path

from tdsim.files.episodes import lists_a_process
from tdsim.files.gym import TABULAR, from_gym
from tdsim.files.off_policy import POLICY, behaving, evaluating, following, pop_behaviour
from tdsim.files.python_processes import from_object
from tdsim.files.tables.columns import PROCESS, Kind, Placement, candidates
from tdsim.files.tables.episode_table import parse_episode_table
from tdsim.files.tables.headers import require_sheet, sheet_in
from tdsim.files.tables.matrix import matrix_in, read_matrix
from tdsim.files.tables.names import name_in
from tdsim.files.tables.notation import parse_notation
from tdsim.files.tables.process_table import process_of, read_moves
from tdsim.files.tables.readings import Choices, check_choices, choices_in, setting_as_text
from tdsim.files.tables.sources import read_table_text
from tdsim.files.text import Progress, about, ignore_progress
from tdsim.model.environments import ALL_RECIPES, built_in
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.moves import Moves
from tdsim.model.processes.policies import with_start

GYM = "gym:"


def load_environment(source: object, settings: Mapping[str, object]) -> Environment:
    """Besides its own settings, one with actions takes `start`, `policy` and `behaviour`."""
    others = dict(settings)
    policy, behaviour = others.pop(POLICY, None), pop_behaviour(others)
    if isinstance(source, str | os.PathLike):
        environment = _from_name(str(source), others)
    else:
        environment = from_object(source, others)
    if environment.data is not None:
        return evaluating(environment, policy, behaviour)
    return behaving(following(environment, policy), behaviour)


def _from_name(name: str, settings: dict[str, object]) -> Environment:
    given = settings.pop("start", None)
    start = None if given is None else name_in(setting_as_text("start", given))
    if name.startswith(GYM):
        options = {key.replace("-", "_"): value for key, value in settings.items()}
        with about(name):
            return from_gym(name.removeprefix(GYM), start, options)
    path = Path(name)
    # Unlike `Path.is_file`, this does not raise for a name that is too long to be a file's.
    if name not in ALL_RECIPES and (path.suffix or path.parts[1:] or os.path.isfile(path)):  # noqa: PTH113
        with about(name):
            return _from_file(path, start, settings)
    if name.partition("-v")[0] in TABULAR:
        raise InputError(f"for Gymnasium's {name}, write {GYM}{name}")
    environment = built_in(name, settings)
    if start is None:
        return environment
    environment.require_actions("another start")
    return with_start(environment, start)


def _from_file(path: Path, start: str | None, settings: Mapping[str, object]) -> Environment:
    for name in settings.keys() - {"sheet", "mark", "others", *PROCESS.roles, "next-state"}:
        raise InputError(f"there is no parameter {name!r}; use start, policy or behaviour")
    choices = check_choices(settings, PROCESS.roles)
    return process_of(path.name, _moves_in(read_table_text(path, choices), choices), start)


def read_either(
    path: Path,
    chosen: tuple[Kind, Placement] | None = None,
    progress: Progress = ignore_progress,
    choices: Choices | None = None,
) -> Environment:
    """Episodes or a process, told apart by content unless the user has `chosen` the columns."""
    with about(path.name):
        text = read_table_text(path, choices := choices or {})
        if matrix := matrix_in(text):
            return process_of(path.name, read_matrix(matrix, choices))
        if "order" in choices_in(text) or (sheet := sheet_in(text)) is None:
            return parse_notation(text, path.name, progress, choices)
        kind, placed = chosen or (None, None)
        if kind == PROCESS or (kind is None and lists_a_process(sheet)):
            return process_of(path.name, read_moves(sheet, placed, progress, choices))
        return parse_episode_table(sheet, path.name, placed, progress, choices)


def _moves_in(text: str, choices: Choices) -> Moves:
    if matrix := matrix_in(text):
        return read_matrix(matrix, choices)
    try:
        return read_moves(require_sheet(text), choices=choices)
    except InputError as error:
        sheet = sheet_in(text)
        if sheet and not sheet.names[0] and set(candidates(sheet.names)) == {"reward"}:
            raise InputError(
                "in a transition matrix, each row must begin with a state that is spelled "
                "the same in the header, and each chance be from 0 to 1",
                line=sheet.header_line,
            ) from error
        if text.strip() and not (sheet and "probability" in candidates(sheet.names)):
            error.cause += "; if these are episodes, give them as data (--data, or read_episodes)"
        raise
