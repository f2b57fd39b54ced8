"""What a control learner acts in: an environment's decisions, laid out for compiled code."""

from typing import NamedTuple

from tdsim.model.arrays import Floats, Indices, Ints
from tdsim.model.processes.sampling import SamplingTable
from tdsim.model.processes.tape import Tape


class World(NamedTuple):
    """A tape of control is made of these rows, each of which also tells the action that led to it.

    The table's sources are the process's pairs, then the usual start, then the exploring start.
    """

    table: SamplingTable  # its target is the first pair of the process's next state
    time_limit: int
    first_pair: Indices  # [state], as learners see them
    pair_of_row: Indices
    state_of_row: Indices
    reward_of_row: Floats

    def tape(self, rows: Indices, bounds: Ints) -> Tape:
        return Tape(rows, bounds, self.state_of_row, self.reward_of_row)
