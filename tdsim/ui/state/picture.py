"""Everything that the views draw for one scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tdsim.engine.averages import Average
from tdsim.engine.replay.history import Track
from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene


@dataclass(frozen=True, eq=False)
class Picture:
    """`ghosts` and the averages are keyed by the learners' numbers."""

    frame: Frame
    prepared: Mapping[str, Any]  # by panel: what its view worked out off the GUI thread
    ghosts: Mapping[int, Track]  # the learners that a slider is changing, as they were
    learning_seconds: float = 0.0  # how long the frame took to compute
    averages: Mapping[int, Average | None] = field(default_factory=dict)  # absent until ready
    ghost_averages: Mapping[int, Average | None] = field(default_factory=dict)

    @property
    def scene(self) -> Scene:
        return self.frame.scene
