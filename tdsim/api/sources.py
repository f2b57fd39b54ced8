"""Environments, episodes and policies, from names, files or Python objects."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tdsim.api.arguments import check_environment
from tdsim.files import episodes as episode_files
from tdsim.files import off_policy
from tdsim.files.environments import load_environment
from tdsim.files.python_data import as_csv, columns_of, parse_data
from tdsim.files.python_policies import choices_from
from tdsim.model.errors import InputError
from tdsim.model.processes import policies
from tdsim.model.processes.environment import Environment


def environment(source: Any, /, **settings: object) -> Environment:
    """A built-in's name, a process's file or `gym:ID`, with any of its own parameters changed.

    Or a Gymnasium object, a table such as a DataFrame, or a transition matrix with `rewards`.
    """
    if isinstance(source, Environment):
        raise InputError("this is an environment already; change its policy with with_policy")
    return load_environment(source, {key.replace("_", "-"): v for key, v in settings.items()})


def from_episodes(
    episodes: Any, *, columns: Sequence[str] | None = None, **settings: object
) -> Environment:
    """Episodes as text, `A,0,B,1` to a line, or as lists such as `["A", 0, "B", 1]`.

    Or a table of steps: a DataFrame, a dict of arrays, or rows whose `columns` are named.
    """
    if columns is not None:
        if any(len(row) != len(columns) for row in episodes):
            raise InputError(f"each row must have a cell for each of the {len(columns)} columns")
        episodes = dict(zip(columns, zip(*episodes, strict=True), strict=False))
    if table := columns_of(episodes):
        episodes = as_csv(table)
    read = episode_files.parse_episodes if isinstance(episodes, str) else parse_data
    return episode_files.with_policies(partial(read, episodes, "Episodes"), settings)


def read_episodes(path: str | Path, **settings: object) -> Environment:
    """The episodes in a file: one to a line as in the book, or a table with a row for each step."""
    return episode_files.read_episodes(Path(path), settings)


def with_policy(env: Environment, policy: Any) -> Environment:
    """An array, matrix, dict or function that gives states an action, several, or their chances."""
    check_environment(env)
    return policies.with_choices(env, choices_from(policy, env))


def with_behaviour(env: Environment, behaviour: object) -> Environment:
    """Episodes follow this: "uniform", a blend from 0 to 1, a file, a policy by state, or None."""
    check_environment(env)
    return off_policy.behaving(env, off_policy.ON_POLICY if behaviour is None else behaviour)
