"""An environment from a Python object: Gymnasium's, a transition matrix or a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tdsim.files.episodes import lists_a_process, parse_episodes
from tdsim.files.gym import from_gym_object, from_gym_table
from tdsim.files.python_data import as_csv, columns_of
from tdsim.files.tables.headers import require_sheet
from tdsim.files.tables.process_table import process_of, read_moves
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.limits import check_state_count
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.moves import Moves
from tdsim.model.processes.process import SUM_TOLERANCE

_TITLE = "Process"
_AXES = ("sas", "ass")  # P[s, a, s′] as in the book, or P[a, s, s′]


def from_object(source: Any, settings: Mapping[str, Any]) -> Environment:
    others = dict(settings)
    if "rewards" in others:
        return _from_matrix(source, others)
    columns = columns_of(source)
    if columns and not lists_a_process(require_sheet(text := as_csv(columns))):
        return parse_episodes(text, "Episodes", others)
    start = str(others.pop("start")) if "start" in others else None
    _refuse_any(others, "start, policy or behaviour, or with a matrix rewards")
    if columns:
        return process_of(_TITLE, read_moves(require_sheet(text)), start)
    if hasattr(source, "unwrapped") or hasattr(source, "P"):
        return from_gym_object(source, start)
    if isinstance(source, Mapping) and 0 in source:
        return from_gym_table(_TITLE, source, start)
    raise InputError(
        "an environment must be a name, a file, a Gymnasium object, a table, or a transition "
        f"matrix with rewards=…, not this {type(source).__name__} alone"
    )


def _from_matrix(source: Any, settings: dict[str, Any]) -> Environment:
    """A row of zeros is an end. Unless told otherwise, episodes start anywhere else."""
    columns = [*map(str, getattr(source, "columns", ()))]
    chances = _array(source, "the matrix", columns)
    check_state_count(count := chances.shape[-1] if chances.ndim else 0)
    names = _names(settings.pop("states", columns or None), count, "states")
    start, actions = settings.pop("start", None), settings.pop("actions", None)
    labels = names, columns, [*map(str, () if actions is None else actions)]
    rewards = _array(settings.pop("rewards"), "rewards", *labels)
    has_actions, axes = chances.ndim == 3, settings.pop("axes", None)
    _refuse_any(settings, "rewards, states, actions, axes, start, policy or behaviour")
    chances, rewards = _by_state_action_and_next(chances, rewards, axes)
    actions = _names(actions, chances.shape[1], "actions") if has_actions else []

    sums = chances.sum(axis=-1)
    for s, a in np.argwhere((chances < 0).any(-1) | ((sums > 0) & (abs(sums - 1) > SUM_TOLERANCE))):
        under = f" under action {actions[a]!r}" if actions else ""
        cause = "include a negative one" if chances[s, a].min() < 0 else f"sum to {sums[s, a]:.7g}"
        raise InputError(f"the probabilities from {names[s]!r}{under} {cause}")
    for s in np.flatnonzero(~sums.any(axis=1) & rewards.all(axis=-1).any(axis=-1)):
        raise InputError(f"state {names[s]!r} has a reward, but no way to leave it")
    s, a, to = taken = np.nonzero(chances)
    words, reward = ("", *actions), rewards[taken]
    moves = Moves(
        (None, *names), words, s + 1, to + 1, a + has_actions, 0 * a, chances[taken], reward
    )
    if not (live := sums.any(axis=1) & ~moves.absorbing()[1:]).any():
        raise InputError("every state of the matrix is an end")
    if start is not None and np.ndim(start) == 0 and not isinstance(start, Mapping):
        is_place = isinstance(start, int | np.integer) and str(start) not in names
        first = names[start] if is_place and 0 <= start < count else str(start)
        return process_of(_TITLE, moves, first)
    starts = live / live.sum() if start is None else _array(start, "start", names, columns)
    if starts.shape != (count,) or (starts < 0).any():
        raise InputError(f"start must be a state, or a chance for each of the {count:,}")
    return process_of(
        _TITLE, moves, {n: p for n, p in zip(names, starts.tolist(), strict=True) if p}
    )


def _by_state_action_and_next(
    chances: Floats, rewards: Floats, axes: object
) -> tuple[Floats, Floats]:
    shape = chances.shape
    if chances.ndim == 2 and shape[0] == shape[1]:
        chances = chances[:, None]
        if rewards.shape == shape:  # and not a column, which is R[s, a] for the one action
            rewards = rewards[:, None]
    else:
        fitting = [x for i, x in enumerate(_AXES) if chances.ndim == 3 and shape[i] == shape[2]]
        if not fitting:
            raise InputError(f"the matrix must be P[s, s′] or P[s, a, s′], not of shape {shape}")
        if axes not in fitting and (axes or len(fitting) > 1):
            raise InputError("say axes='sas' for P[s, a, s′], or axes='ass' for P[a, s, s′]")
        if (axes or fitting[0]) == _AXES[1]:
            chances = chances.swapaxes(0, 1)
            rewards = rewards.swapaxes(0, 1) if rewards.ndim == 3 else rewards
    if not rewards.ndim or rewards.shape != chances.shape[: rewards.ndim]:
        raise InputError(
            f"rewards must be R[s], R[s, a] or of the matrix's shape, {shape}, for leaving s"
        )
    padded = rewards.reshape(rewards.shape + (1,) * (3 - rewards.ndim))
    return chances, np.broadcast_to(padded, chances.shape)


def _array(given: Any, what: str, *orders: Sequence[str]) -> Floats:
    """A dict's keys, or pandas' labels, are put in whichever of `orders` has the same names."""
    axes = getattr(given, "axes", ())
    if isinstance(given, Mapping):
        axes, given = [given.keys()], [*given.values()]
        if {*map(str, axes[0])} not in map(set, orders):
            raise InputError(f"{what} must be an array, or a dict with a key for each state")
    try:
        array = np.array(given.toarray() if hasattr(given, "toarray") else given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be an array of numbers") from error
    if not np.isfinite(array).all():
        raise InputError(f"{what} must hold only finite numbers")
    for axis, labels in enumerate(axes):
        place = {str(label): i for i, label in enumerate(labels)}
        if order := next((o for o in orders if sorted(o) == sorted(map(str, labels))), None):
            array = array.take([place[name] for name in order], axis)
    return array


def _names(given: Any, count: int, what: str) -> list[str]:
    names = [*map(str, range(count) if given is None else given)]
    if len({*names} - {""}) != count or len(names) != count:
        raise InputError(f"{what} must be {count:,} different names")
    return names


def _refuse_any(settings: Mapping[str, object], allowed: str) -> None:
    for name in settings:
        raise InputError(f"there is no parameter {name!r} here; use {allowed}")
