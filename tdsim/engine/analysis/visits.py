"""How often the tape has been in each state so far."""

from functools import lru_cache

import numpy as np

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Ints
from tdsim.model.documents.scene import Experience

_BLOCK = 16_384  # places on the tape between remembered counts


def visits_so_far(frame: Frame) -> Ints:
    """By state, the one that the agent is in now included."""
    scene, tape = frame.scene, frame.tape
    count = scene.environment.end

    def between(start: int, stop: int) -> Ints:
        return np.bincount(tape.state_of_row.take(tape.rows[start:stop]), minlength=count + 1)

    now = int(tape.bounds[frame.number]) + frame.step + 1
    blocks, before = now // _BLOCK, _counts_before(scene.experience)
    for block in range(len(before), blocks + 1):
        start = (block - 1) * _BLOCK
        before[block] = (
            between(start, start + _BLOCK) + before[block - 1] if block else between(0, 0)
        )
    return (before[blocks] + between(blocks * _BLOCK, now))[:count]


@lru_cache(maxsize=2)
def _counts_before(experience: Experience) -> dict[int, Ints]:
    """By block. Two threads may fill it at once, since they would write the same."""
    return {}
