"""The chosen learner's values, for analyses that build targets from them."""

import numpy as np

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.errors import NoAnswerError

_LARGEST = 1e100  # its square is still a number


def present_values(frame: Frame) -> Floats:
    """V now, with the end's 0. Raises NoAnswerError if the learner has none."""
    return _usable(frame, frame.track.values, "has no finite estimates at this step")


def starting_values(frame: Frame) -> Floats:
    """V as the episode began, with the end's 0. Raises NoAnswerError if the learner had none."""
    return _usable(frame, frame.track.starting_values, "had no estimates when this episode began")


def _usable(frame: Frame, values: Floats, lack: str) -> Floats:
    if (np.abs(values) < _LARGEST).all():
        return np.append(values, 0.0)
    if frame.track.why_no_values or frame.track.log is None:
        raise NoAnswerError(explain(frame).note)
    raise NoAnswerError(f"{frame.scene.learner.title} {lack}.")
