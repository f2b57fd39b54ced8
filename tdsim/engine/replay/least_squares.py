"""Batch learning with features: Monte-Carlo is least squares, and TD is LSTD."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.sampling_replayer import SamplingReplayer
from tdsim.engine.replay.solvers import BatchTD, RowCounter, Solver, ValuesAfter
from tdsim.model.arrays import Floats, Ints
from tdsim.model.exact import batch
from tdsim.model.exact.fits import least_squares
from tdsim.model.exact.lstd import LstdEquations
from tdsim.model.features.choice import TABLE
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape
from tdsim.model.stopping import check_stop


class LSTD(BatchTD):
    why_no_values = (
        "LSTD has no answer yet: no single set of weights balances the errors of these episodes; "
        "choose γ below 1, or add episodes"
    )

    def of_runs(self, tape: Tape, runs: int, milestones: Ints) -> Iterator[Floats]:
        firsts = (run * (tape.episodes // runs) for run in range(runs))
        each_run = [self._along(tape, first, milestones.tolist()) for first in firsts]
        return map(np.array, zip(*each_run, strict=True))

    def _along(self, tape: Tape, first: int, milestones: list[int]) -> Iterator[Floats]:
        """Adding the new steps to the equations is far quicker than setting them up again."""
        counter = RowCounter(len(tape.state_of_row), first)
        equations: LstdEquations | None = None
        for before, now in pairwise([0, *milestones]):
            check_stop()
            rows = tape.rows[tape.bounds[first + before] : tape.bounds[first + now]]
            new = batch.tally_rows(self.environment, rows, np.ones(len(rows)), self.correction)
            # The last is set up afresh, so that it has the same bits as the window's.
            if equations and equations.can_add(new) and now < milestones[-1]:
                equations.add(new)
            else:
                seen = batch.tally(self.environment, counter.after(tape, now), self.correction)
                equations = self._equations(seen)
            yield equations.weights()

    def _solved(self, seen: batch.Transitions) -> Floats:
        return self._equations(seen).weights()

    def _equations(self, seen: batch.Transitions) -> LstdEquations:
        assert self.basis
        return LstdEquations(seen, self.gamma, self.basis.matrix, self.start.values)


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
    def cost_of_measuring(self) -> float:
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
