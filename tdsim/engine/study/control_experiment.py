"""Many settings of control learners over many runs, all with the same luck."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

import numpy as np

from tdsim.engine.control.planner import player_for
from tdsim.engine.control.player import Player
from tdsim.engine.control.runs import blocks_of, curves_of
from tdsim.engine.replay.runs import expect_work
from tdsim.engine.statistics import RunStatistics
from tdsim.engine.study.experiment import Experiment, Progress, gather
from tdsim.engine.study.scores import Scores
from tdsim.model.documents.measures import ERROR, MEASURES
from tdsim.model.exact.optimal import why_no_optimum


@dataclass(frozen=True)
class ControlExperiment(Experiment):
    """Its scores are of the named measures, which follow one another within each setting."""

    names: tuple[str, ...] = (ERROR,)

    def stream(self, threads: int | None = None) -> Generator[Progress, None, None]:
        episodes = self.measures.episodes
        players = [player_for(self.environment, self.gamma, e, self.seed) for e in self.learners]
        expect_work(sum(each.least_work(self.runs, episodes) for each in players), *players)
        blocks = blocks_of(players[0], self.runs, episodes)
        tasks = (partial(self._score, runs, player) for runs in blocks for player in players)
        yield from gather(tasks, len(blocks), len(players), threads)

    @property
    def why_no_error(self) -> str:
        needs_truth = any(MEASURES[name].needs_truth for name in self.names)
        return why_no_optimum(self.environment, self.gamma) if needs_truth else ""

    def _score(self, runs: range, player: Player) -> Scores:
        episodes, milestones, _ = self.measures
        every = np.arange(episodes + 1)
        played = player.play(runs, every, self.names)
        overall, kept = [], []
        for name in self.names:
            curves = curves_of(player, played, every, name)
            overall.append(curves[:, -1] if MEASURES[name].at_end else curves[:, 1:].mean(axis=1))
            kept.append(curves[:, milestones])
        return Scores(
            RunStatistics.of(np.stack(overall, axis=1)),
            RunStatistics.of(np.stack(kept, axis=1)),
            RunStatistics(len(runs), *np.zeros((2, len(kept), len(milestones), 0))),
            np.full(len(kept), np.count_nonzero(played.results.diverged_at)),
            int(played.tally.cut_off.sum()),
        )
