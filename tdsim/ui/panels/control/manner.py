"""How an action came to be taken."""

from enum import StrEnum

from tdsim.engine.analysis.choices import decision_at
from tdsim.engine.control.history import ControlTrack
from tdsim.model.documents.scene import Scene


class Manner(StrEnum):
    GIVEN = "given"  # by the data
    STEERED = "steered"
    GREEDY = "greedy"
    EXPLORED = "explored"
    EXPLORING_START = "exploring start"


def manner_of(scene: Scene, track: ControlTrack, t: int) -> Manner:
    if scene.environment.data is not None:
        return Manner.GIVEN
    if any(each.episode == track.number and t < each.steps for each in scene.steered):
        return Manner.STEERED
    if (decision := decision_at(scene, track, t)) is None:  # a planner
        return Manner.GREEDY
    if t == 0 and track.learner.exploration.exploring_starts:
        return Manner.EXPLORING_START
    return Manner.EXPLORED if decision.explored else Manner.GREEDY
