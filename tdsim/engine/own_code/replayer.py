"""A student's function as a learner, so that every panel can show it."""

import numpy as np

from tdsim.engine.own_code.jobs import most_episodes, run_job
from tdsim.engine.own_code.runner import run_own_code
from tdsim.engine.replay.solvers import Solver
from tdsim.model.arrays import Floats, Ints
from tdsim.model.processes.tape import Tape


class OwnCodeReplayer(Solver):
    """For one run only. The code always starts from episode 1, so it is run well ahead."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._values, self._problem = self.start.values[None], ""

    def recomputed(self, before: Floats, after: Floats) -> Ints:
        return np.flatnonzero(before != after)

    def values_after(self, tape: Tape, episodes: int) -> Floats:
        if episodes >= len(self._values) and not self._problem:
            self._learn(tape, episodes)
        if episodes >= len(self._values):
            self.why_no_values = self._problem
            return np.full(self.environment.end, np.nan)
        values: Floats = self._values[episodes]
        return values

    def _learn(self, tape: Tape, episodes: int) -> None:
        most = most_episodes(self.environment.end, tape)
        ahead = tape.first(min(most, max(4 * episodes, 100)))
        job = run_job(self.learner, self.environment, self.gamma, ahead)
        [learned] = run_own_code([job])
        too_long = f"your own code is run on the first {most:,} episodes only" * (episodes > most)
        self._values, self._problem = learned.values, learned.problem or too_long
        within = (np.abs(learned.values) <= self.criteria.bound).all(axis=1)
        if not within.all():
            when = int(within.argmin())
            self._values, self._problem = learned.values[:when], f"it diverged at episode {when:,}"
