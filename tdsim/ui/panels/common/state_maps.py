"""What the views that map values onto cells share: reading a state out, and choosing one."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from tdsim.model.arrays import Floats
from tdsim.ui.panels.common.choosing import choose_state
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.panels.values.ordered import BEHAVIOURS, describe_values, state_readout, value_table
from tdsim.ui.plotting.cell_maps import why_no_truth
from tdsim.ui.plotting.handled_canvas import HandledCanvas
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.theme.painting import Line


class StateMapsView(View):
    title = "Value estimates"

    def make_surface(self) -> QWidget:
        self.canvas = HandledCanvas(self)
        self.canvas.clicked.connect(self._click)
        self.canvas.nudged.connect(self._nudge)
        return self.canvas

    def state_at(self, at: QPointF) -> int | None:
        raise NotImplementedError

    def neighbour(self, state: int, right: int, down: int) -> int:
        """The next state in that direction on the maps; at their edge, the same one."""
        raise NotImplementedError

    def truths(self) -> list[tuple[tuple[str, ...], Floats | None]]:
        """The policy's and, off-policy, the behaviour's: each one's names, and values to show."""
        own = ("True values", "True"), self.frame.shown_truth
        behaviours = BEHAVIOURS, self.frame.shown_behaviour_truth
        return [own, behaviours] if self.scene.environment.is_off_policy else [own]

    def titles(self) -> list[tuple[int | None, tuple[str, ...]]]:
        """Of each learner's map, with its number, and then of the truths'."""
        learners = [(n, learner_wordings(self.scene, n)) for n in self.scene.learners]
        return [*learners, *((None, names) for names, _ in self.truths())]

    def why_no_truth(self) -> tuple[str, ...]:
        if self.frame.shown_truth is not None:  # so it is the behaviour that lacks one
            return "Its episodes may never end; choose γ below 1", "None"
        return why_no_truth(self.frame)

    def lines_for(self, state: int) -> list[Line]:
        return state_readout(self.frame, state)

    @property
    def chosen_state(self) -> int | None:
        return None if self.scene.state is None else self.scene.state_number

    def nudge(self, right: int, down: int) -> None:
        """An arrow key was pressed. The first press shows where the choice starts from."""
        scene = self.store.scene
        state = scene.state_number
        choose_state(self, state if scene.state is None else self.neighbour(state, right, down))

    def readout(self, at: QPointF) -> Sequence[Line]:
        state = None if self.canvas.dragging else self.state_at(at)
        return () if state is None else self.lines_for(state)

    def describe(self) -> str:
        if (state := self.chosen_state) is None:
            return describe_values(self.frame)
        chosen = "; ".join(line.text for line in self.lines_for(state))
        return f"Chosen: {chosen}. {describe_values(self.frame)}"

    def table(self) -> Table:
        return value_table(self.frame)

    @property
    def _is_current(self) -> bool:
        return self.has_picture and self.scene.environment is self.store.scene.environment

    def _click(self, at: QPointF) -> None:
        if self._is_current:
            choose_state(self, self.state_at(at))

    def _nudge(self, right: int, down: int) -> None:
        if self._is_current:
            self.nudge(right, down)
