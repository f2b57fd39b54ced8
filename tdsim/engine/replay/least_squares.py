"""Batch learning with features: Monte-Carlo is least squares, and TD is LSTD."""

from dataclasses import replace

import numpy as np

from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.sampling_replayer import SamplingReplayer
from tdsim.engine.replay.solvers import BatchTD, Solver, ValuesAfter
from tdsim.model.arrays import Floats
from tdsim.model.exact import batch
from tdsim.model.exact.fits import least_squares
from tdsim.model.features.choice import TABLE
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape


class LSTD(BatchTD):
    why_no_values = (
        "LSTD has no answer yet: no single set of weights balances the errors of these episodes; "
        "choose γ below 1, or add episodes"
    )

    def _solved(self, moves: batch.Transitions) -> Floats:
        assert self.basis
        return batch.lstd_weights(moves, self.gamma, self.basis.matrix, self.start.values)


class LeastSquares(Solver):
    """Fitting all the returns is fitting each state's mean return, weighted by its count."""

    def __init__(
        self, environment: Environment, gamma: float, learner: Learner, *, weighted: bool = False
    ) -> None:
        super().__init__(environment, gamma, learner, weighted=weighted)
        self._means = SamplingReplayer(environment, gamma, replace(learner, features=TABLE))
        self._means.criteria = self._means.criteria._replace(bound=np.inf)
        self._reached = [self._means.start]

    @property
    def cost_of_a_mark(self) -> float:
        return 5_000 + self.environment.end * len(self.start.values) ** 2 / 10

    def values_after(self, tape: Tape, first: int | None) -> ValuesAfter:
        reached = self._reached if first is None else [self._means.start]
        run = tape._replace(bounds=tape.bounds[first:])

        def solve(episodes: int) -> Floats:
            assert self.basis
            start = reached[0] if reached[0].episodes <= episodes else self._means.start
            found = self._means.replay(run, np.array([episodes]), start=start)
            means, counts = found.values[0, 0], found.counts[0, 0]
            reached[0] = Checkpoint(episodes, means, counts)
            return least_squares(self.basis.matrix, counts, means, self.start.values)

        return solve
