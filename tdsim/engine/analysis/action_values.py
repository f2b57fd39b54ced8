"""The action values of the policy that is evaluated: true, and as each learner would put them."""

import numpy as np

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.exact.optimal import as_observed_pairs, decisions_of, true_action_values
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.policies import policy_of

TRUTH = 0  # in place of a learner's number


def looked_ahead(environment: Environment, values: Floats, gamma: float) -> Floats:
    """By pair: one step of the known process, and then these values of states."""
    hidden = decisions_of(environment).look_ahead(values[environment.observed[:-1]], gamma)
    return as_observed_pairs(environment, hidden, policy_of(environment)[environment.observed_pair])


def action_values_in(frame: Frame) -> dict[int, Floats]:
    """By learner, after the truth unless that is hidden. NaN where there is no value."""
    environment, gamma = frame.scene.environment, frame.scene.gamma
    values = {} if frame.scene.truth_hidden else {TRUTH: true_action_values(environment, gamma)}
    for number, track in frame.tracks.items():
        lost = track.why_no_values or track.diverged_at
        known = np.full(environment.end, np.nan) if lost else track.values
        values[number] = looked_ahead(environment, known, gamma)
    return values
