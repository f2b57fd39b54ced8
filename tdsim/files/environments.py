"""An environment from what a user calls it: a built-in's name, a file, or `gym:ID`."""

from collections.abc import Mapping
from pathlib import Path

from tdsim.files.episodes import lists_a_process
from tdsim.files.gym import from_gym
from tdsim.files.off_policy import behaving, policy_in, pop_behaviour
from tdsim.files.tables.columns import PROCESS, Kind, Placement, candidates
from tdsim.files.tables.episode_table import parse_episode_table
from tdsim.files.tables.matrix import matrix_in, read_matrix
from tdsim.files.tables.names import name_in
from tdsim.files.tables.notation import parse_notation
from tdsim.files.tables.policy import read_policy
from tdsim.files.tables.process_table import (
    actions_of,
    read_moves,
    require_sheet,
    under_policy,
)
from tdsim.files.tables.readings import Choices, check_choices, choices_in, setting_as_text
from tdsim.files.tables.sheet import sheet_in
from tdsim.files.tables.sources import read_table_text
from tdsim.files.text import Progress, about, unwatched
from tdsim.model.environments import ALL_RECIPES, built_in
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.moves import Moves
from tdsim.model.processes.policies import policy_of, with_policy, with_start

GYM = "gym:"


def load_environment(source: str | Path, settings: Mapping[str, object]) -> Environment:
    """Besides its own settings, one with actions takes `start`, `policy` and `behaviour`."""
    behaviour = pop_behaviour(others := dict(settings))
    return behaving(_loaded(source, others), behaviour)


def _loaded(source: str | Path, settings: Mapping[str, object]) -> Environment:
    spec, path = str(source), Path(source)
    is_file = spec not in ALL_RECIPES and (path.suffix or len(path.parts) > 1 or _exists(path))
    if not is_file and not spec.startswith(GYM):
        return _built_in(spec, dict(settings))
    others = dict(settings)
    start = name_in(setting_as_text("start", others.pop("start"))) if "start" in others else None
    policy = Path(str(others.pop("policy"))) if "policy" in others else None
    with about(spec):
        if spec.startswith(GYM):
            options = {name.replace("-", "_"): value for name, value in others.items()}
            return from_gym(spec.removeprefix(GYM), start, policy, options)
        for name in others.keys() - {"sheet", "mark", "others", *PROCESS.roles, "next-state"}:
            raise InputError(f"there is no parameter {name!r}; use start, policy or behaviour")
        choices = check_choices(others, PROCESS.roles)
        moves = _moves_in(read_table_text(path, choices), choices)
        if policy and not moves.action.any():
            raise InputError("a policy is given, but the table has no action column")
        chosen = read_policy(policy, actions_of(moves)) if policy else None
        starts = {} if start is None else {start: 1.0}
        return under_policy(path.name, moves, starts, chosen)


def read_either(
    path: Path,
    chosen: tuple[Kind, Placement] | None = None,
    progress: Progress = unwatched,
    choices: Choices | None = None,
) -> Environment:
    """Episodes or a process, told apart by content unless the user has `chosen` the columns."""
    with about(path.name):
        text = read_table_text(path, choices := choices or {})
        if matrix := matrix_in(text):
            return under_policy(path.name, read_matrix(matrix, choices), {})
        if "order" in choices_in(text) or (sheet := sheet_in(text)) is None:
            return parse_notation(text, path.name, progress, choices)
        kind, placed = chosen or (None, None)
        if kind == PROCESS or (kind is None and lists_a_process(sheet)):
            return under_policy(path.name, read_moves(sheet, placed, progress, choices), {})
        return parse_episode_table(sheet, path.name, placed, progress, choices)


def _built_in(name: str, settings: dict[str, object]) -> Environment:
    """One with actions takes `start`, and `policy`, a file that changes the states it lists."""
    path, start = settings.pop("policy", None), settings.pop("start", None)
    environment = built_in(name, settings)
    if start is not None:
        environment.require_actions("another start")
        environment = with_start(environment, name_in(setting_as_text("start", start)))
    if path is None:
        return environment
    return with_policy(environment, policy_in(Path(str(path)), environment, policy_of(environment)))


def _moves_in(text: str, choices: Choices) -> Moves:
    if matrix := matrix_in(text):
        return read_matrix(matrix, choices)
    try:
        return read_moves(require_sheet(text), choices=choices)
    except InputError as error:
        sheet = sheet_in(text)
        if sheet and not sheet.names[0] and set(candidates(sheet.names)) == {"reward"}:
            raise InputError(
                f"line {sheet.header_line}: in a transition matrix, each row must begin with a "
                "state that is spelled the same in the header, and each chance be from 0 to 1"
            ) from error
        if text.strip() and not (sheet and "probability" in candidates(sheet.names)):
            error.args = (
                f"{error.args[0]}; if these are episodes, give them as data",
                *error.args[1:],
            )
        raise


def _exists(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # such as a name that is too long to be one
        return False
