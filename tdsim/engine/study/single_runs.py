"""An experiment that also keeps the estimates of its first few runs, each by itself."""

from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np

from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.runs import record_block
from tdsim.engine.study.experiment import Experiment, Progress
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.stopping import check_stop

MOST_RUNS_APART = 10


@dataclass(frozen=True)
class SingleRuns(Experiment):
    estimates: list[Floats] = field(default_factory=list)  # [run][setting, milestone, state]

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.learners) > MAX_LEARNERS:
            raise InputError(
                f"single runs are drawn for at most {MAX_LEARNERS} settings, "
                f"and there are {len(self.learners):,}"
            )

    def stream(self, threads: int | None = None) -> Generator[Progress, None, None]:
        for progress in super().stream(threads):
            done = progress.scores.overall.runs if progress.scores else 0
            for run in range(len(self.estimates), min(done, MOST_RUNS_APART)):
                check_stop()
                self.estimates.append(self._estimates_in(run))
            yield progress

    def _estimates_in(self, run: int) -> Floats:
        episodes, milestones, _ = self.measures
        tape = record_block(self.environment, self.seed, range(run, run + 1), episodes).tape
        replayers = (replayer_for(self.environment, self.gamma, each) for each in self.learners)
        return np.array(
            [
                each.values_of(each.replay(tape, milestones, kept=len(milestones)).values[0])
                for each in replayers
            ]
        )
