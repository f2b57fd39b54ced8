"""Why control does not use lanes: a branch on them would be wrong for some."""

import pytest

from tdsim.engine.compiling import lanes
from tdsim.engine.compiling.compiler import Kernel
from tdsim.model.compilable import any_lane


def branching(value):
    return 1 if value > 0 else 0


def branching_on_any(value):
    return 1 if any_lane(value > 0) else 0


def test_only_any_lane_can_branch_on_lanes(monkeypatch):
    from numba.core.errors import TypingError

    def load(function):
        return Kernel(
            function.__name__, function, lambda: (lanes.lanes_of([0.0]),), lanes.TYPING
        ).load()

    monkeypatch.setattr(Kernel, "ALL", {})
    with pytest.raises(TypingError, match="bool"):
        load(branching)
    compiled = load(branching_on_any)
    assert [compiled(lanes.lanes_of(each)) for each in ([-1.0, 2.0], [-1.0, -2.0])] == [1, 0]
