"""Batch learning with features: Monte-Carlo is least squares, and TD is LSTD."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.sampling_replayer import SamplingReplayer
from tdsim.engine.replay.solvers import BatchTD, RowCounter, Solver
from tdsim.model.arrays import Floats
from tdsim.model.exact import batch
from tdsim.model.exact.fits import least_squares
from tdsim.model.exact.lstd import LstdEquations
from tdsim.model.features.choice import TABLE
from tdsim.model.processes.tape import Tape
from tdsim.model.stopping import check_stop


class LSTD(BatchTD):
    why_no_values = (
        "LSTD has no answer yet: no single set of weights balances the errors of these episodes; "
        "choose γ below 1, or add episodes"
    )

    of_runs = Solver.of_runs  # only a table's equations can be stacked

    def along(self, run: Tape, milestones: list[int]) -> Iterator[Floats]:
        """Adding the new steps to the equations is far quicker than setting them up again."""
        counter = RowCounter(self.environment)
        equations: LstdEquations | None = None
        for before, now in pairwise([0, *milestones]):
            check_stop()
            rows = run.rows[run.bounds[before] : run.bounds[now]]
            new = batch.tally_rows(self.environment, rows, np.ones(len(rows)), self.correction)
            # The last is set up afresh, so that it has the same bits as the window's.
            if equations and equations.can_add(new) and now < milestones[-1]:
                equations.add(new)
            else:
                equations = self._equations(self._seen(counter, run, now))
            yield equations.weights()

    def _solved(self, seen: batch.Transitions) -> Floats:
        return self._equations(seen).weights()

    def _equations(self, seen: batch.Transitions) -> LstdEquations:
        assert self.basis
        return LstdEquations(seen, self.gamma, self.basis.matrix, self.start.values)


class LeastSquares(Solver):
    """Fitting all the returns is fitting each state's mean return, weighted by its count."""

    def __post_init__(self) -> None:
        super().__post_init__()
        with_table = replace(self.learner, features=TABLE)
        self._means = SamplingReplayer(self.environment, self.gamma, with_table)
        self._means.criteria = self._means.criteria._replace(bound=np.inf)
        self._reached = self._means.start

    @property
    def cost_of_measuring(self) -> float:
        return 5_000 + self.environment.end * len(self.start.values) ** 2 / 10

    def values_after(self, tape: Tape, episodes: int) -> Floats:
        start = self._reached if self._reached.episodes <= episodes else self._means.start
        self._reached = self._means.advance(tape, start, episodes)
        return self._fitted(self._reached)

    def along(self, run: Tape, milestones: list[int]) -> Iterator[Floats]:
        means = self._means.start
        for episodes in milestones:
            yield self._fitted(means := self._means.advance(run, means, episodes))

    def _fitted(self, means: Checkpoint) -> Floats:
        assert self.basis
        return least_squares(self.basis.matrix, means.counts, means.values, self.start.values)
