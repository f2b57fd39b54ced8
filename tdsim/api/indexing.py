"""Values by state name, or in Gymnasium's indexing."""

from collections.abc import Mapping
from typing import Any, TypeGuard

import numpy as np

from tdsim.engine.study.results import ActionValues
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.processes import numbering
from tdsim.model.processes.environment import Environment


def by_name(env: Environment, values: Floats | ActionValues) -> dict[str, Any]:
    """From an array whose last axis is `env.states`. Action values are by name already."""
    if _are_action_values(values):
        return dict(values)
    return numbering.by_name(env, _by_state(env, values))


def by_number(env: Environment, values: Floats | ActionValues) -> Floats:
    """V[state] or Q[state, action] in Gymnasium's indexing, with 0 for terminal states."""
    if _are_action_values(values):
        return numbering.actions_by_number(env, values)
    return numbering.by_number(env, _by_state(env, values))


def _are_action_values(values: object) -> TypeGuard[ActionValues]:
    return isinstance(values, Mapping) and all(isinstance(own, Mapping) for own in values.values())


def _by_state(env: Environment, values: Any) -> Floats:
    if np.shape(values)[-1:] != (env.end,):
        raise InputError(f"there must be a value for each of the {env.end:,} states in env.states")
    return np.asarray(values, np.float64)
