"""A student's function as a control learner, so that the window can show it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tdsim.engine.control.history import ControlRecorder
from tdsim.engine.control.player import Player
from tdsim.engine.own_code.jobs import MOST_STEPS, most_episodes, run_job
from tdsim.engine.own_code.reference import reference_learner
from tdsim.engine.own_code.runner import require_checkable, run_own_code
from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.solvers import Solver
from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import NoAnswerError
from tdsim.model.processes.tape import Tape

_EPISODES = 1_000


class OwnCodePlayer(Solver, Player):
    """The code is run once, since a loop with luck of its own would not act the same way twice.

    Code that does not act learns from the episodes of the method that it means to be.
    """

    def __post_init__(self) -> None:
        environment, gamma, learner, seed = self.environment, self.gamma, self.learner, self.seed
        require_checkable(learner)
        super().__post_init__()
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
        reached = Checkpoint(stop, self.values_after(tape, stop), start.counts)
        return tape, reached if stop < self._tape.episodes else None

    def recomputed(self, before: Floats, after: Floats) -> Ints:
        return np.flatnonzero(before != after)

    def choices(self, tape: Tape, start: Checkpoint) -> None:
        return None

    def values_after(self, tape: Tape, episodes: int) -> Floats:
        return np.append(self._values[episodes], np.zeros(self.environment.end))
