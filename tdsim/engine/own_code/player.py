"""A student's function as a control learner, so that the window can show it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tdsim.engine.control.history import ControlRecorder
from tdsim.engine.control.player import Player
from tdsim.engine.own_code.jobs import MOST_STEPS, most_episodes, run_job
from tdsim.engine.own_code.reference import reference_learner
from tdsim.engine.own_code.runner import require_checkable, run_own_code
from tdsim.engine.replay.kernels import Checkpoint, RunResults
from tdsim.engine.replay.replayer import new_results
from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log, log_of_recomputing
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape

_EPISODES = 1_000


class OwnCodePlayer(Player):
    """The code is run once, since a loop with luck of its own would not act the same way twice.

    Code that does not act learns from the episodes of the method that it means to be.
    """

    def __init__(self, environment: Environment, gamma: float, learner: Learner, seed: int) -> None:
        require_checkable(learner)
        super().__init__(environment, gamma, learner, seed)
        recorder = ControlRecorder(Player(environment, gamma, reference_learner(learner), seed))
        for episodes in range(100, _EPISODES + 1, 100):
            if len((tape := recorder.reach(episodes)).rows) > MOST_STEPS:
                break
        job = run_job(learner, environment, gamma, tape, seed)
        job = replace(job, tape=tape.first(most_episodes(len(job.initial), tape)))
        [learned] = run_own_code([job])
        if len(learned.values) == 1:
            raise NoAnswerError(learned.problem or "its first episode is too long for your code")
        self._values, self._tape = learned.values, learned.job.tape.first(len(learned.values) - 1)
        self.why_no_values = learned.problem or (
            f"your own code is run on the first {self._tape.episodes:,} episodes only"
        )

    def act(
        self, start: Checkpoint, episodes: int, steered: Sequence[int] = ()
    ) -> tuple[Tape, Checkpoint | None]:
        stop = min(start.episodes + episodes, self._tape.episodes)
        bounds = self._tape.bounds[start.episodes : stop + 1]
        tape = self.world.tape(self._tape.rows[bounds[0] : bounds[-1]], bounds - bounds[0])
        reached = Checkpoint(stop, self._after(stop), start.counts)
        return tape, reached if stop < self._tape.episodes else None

    def replay(
        self,
        tape: Tape,
        milestones: Ints,
        *,
        runs: int = 1,
        start: Checkpoint | None = None,
        kept: int = 1,
    ) -> RunResults:
        values = np.array([self._after(episodes) for episodes in milestones.tolist()])
        results = new_results(runs, len(milestones), kept, len(self.start.values))
        results.errors[:], results.values[:] = self.error(values, 0), values[len(values) - kept :]
        return results

    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        after, steps = self._after(start.episodes + 1), len(tape.rows_of(start.episodes)) - 1
        return log_of_recomputing(start.values, after, np.flatnonzero(start.values != after), steps)

    def choices(self, tape: Tape, start: Checkpoint) -> None:
        return None

    def _after(self, episodes: int) -> Floats:
        return np.append(self._values[episodes], np.zeros(self.environment.end))
