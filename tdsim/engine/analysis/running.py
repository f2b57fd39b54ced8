"""The chosen learner's pseudocode, and which of its lines the present step ran."""

from typing import NamedTuple

from tdsim.engine.simulation import Frame
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.corrected_pseudocode import off_policy
from tdsim.model.notation.pseudocode import Pseudocode, When
from tdsim.model.notation.with_features import for_weights


class Listing(NamedTuple):
    lines: Pseudocode
    running: tuple[bool, ...]


def pseudocode_of(learner: Learner) -> Pseudocode:
    method = learner.method
    lines = method.batch_pseudocode if learner.is_batch else method.pseudocode
    return tuple(line for line in lines if line.applies(learner.options))


def listing_of(frame: Frame) -> Listing:
    lines, now = pseudocode_of(frame.scene.learner), _what_ran(frame)
    if frame.scene.environment.is_off_policy:
        lines = off_policy(lines, frame.track.correction)
    lines = for_weights(lines) if frame.track.basis else lines
    return Listing(lines, tuple(line.runs in now for line in lines))


def _what_ran(frame: Frame) -> set[When]:
    log = frame.track.log
    if log is None:
        return set()
    if frame.step == 0:
        return {When.START if frame.number == 0 else When.EPISODE}
    changed = bool((log.changes["step"] == frame.step).any())
    compared = bool((log.comparisons["step"] == frame.step).any())
    ran = {When.ERROR: compared, When.END: frame.at_end and changed}
    # The step itself leads to any update; the light goes on to where the learner has got to.
    return {when for when, did in ran.items() if did} or {When.STEP}
