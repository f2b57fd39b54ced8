"""The chosen learner's pseudocode, and which of its lines the present step ran."""

from typing import NamedTuple

from tdsim.engine.simulation import Frame
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.notation.pseudocode import Box, Line, When


class Listing(NamedTuple):
    lines: tuple[Line, ...]
    running: tuple[bool, ...]


def box_of(frame: Frame) -> Box:
    scene, settings = frame.scene, frame.scene.learner.settings(frame.scene.gamma)
    return Box(
        control=scene.task == CONTROL,
        features=frame.track.basis is not None,
        off_policy=scene.environment.is_off_policy,
        correction=frame.track.correction,
        batch=scene.learner.is_batch,
        offline=settings.offline,
        first_visit=settings.first_visit,
        replacing=settings.replacing,
    )


def listing_of(frame: Frame) -> Listing:
    box, now = box_of(frame), _what_ran(frame)
    lines = tuple(filter(None, box.opening() + frame.scene.learner.method.pseudocode(box)))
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
    # The line that takes a step is lit only if no update followed it.
    return {when for when, did in ran.items() if did} or {When.STEP}
