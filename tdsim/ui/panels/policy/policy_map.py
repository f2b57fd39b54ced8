"""What every drawing of a policy offers. It knows nothing of scenes, or of whose policy it is."""

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.model.processes.environment import Environment
from tdsim.ui.plotting.axes import Span


class PolicyMap:
    """Worth keeping until the decision process, the box or the theme changes."""

    hints: ClassVar[tuple[str, ...]]  # how to edit it, from long to short
    first_row = hidden_rows = 0  # for one that scrolls

    def __init__(self, environment: Environment, box: QRectF) -> None:
        self.environment, self.box = environment, box
        self.actions = environment.require_actions("a policy")

    def paint(self, painter: QPainter, policy: Floats, values: Floats, span: Span) -> None:
        """`policy` and `values` are by pair. Colours reach across `span`."""
        raise NotImplementedError

    def rect_of(self, state: int) -> QRectF:
        raise NotImplementedError

    def pair_at(self, at: QPointF, policy: Floats) -> int | None:
        """The action that a click there asks for."""
        raise NotImplementedError

    def pairs_along(self, points: Sequence[QPointF], policy: Floats) -> list[int]:
        """Likewise for a drag, through points that lie close together."""
        return [pair for at in points if (pair := self.pair_at(at, policy)) is not None]

    def neighbour(self, state: int, right: int, down: int) -> int:
        """The next state in that direction; at the edge, the same one."""
        raise NotImplementedError
