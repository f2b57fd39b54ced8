"""Runs a method that plans from the known process. Its agent acts greedily, and learns nothing."""

from collections.abc import Sequence

import numpy as np

from tdsim.engine.control.player import Names, Played, Player
from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.solvers import Solver
from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.optimal import as_observed_pairs, optimum
from tdsim.model.learning.algorithm import PlanningAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.actions import TIE
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape
from tdsim.model.stopping import check_stop


class Planner(Solver, Player):
    """Plans on the process's own states; what is seen under one name is averaged afterwards."""

    def __post_init__(self) -> None:
        super().__post_init__()
        environment, method = self.environment, self.learner.method
        assert isinstance(method, PlanningAlgorithm)
        if environment.decisions is None:
            raise NoAnswerError(
                f"{method.title} needs the process, and these episodes come without one"
            )
        if method.needs_optimum:
            optimum(environment, self.gamma)
        self._process, self._plan = environment.decisions, method.plan
        self.criteria = self.criteria._replace(bound=np.inf)
        self._initial = self.start.values[environment.observed_pair]
        self._recent: tuple[tuple[int, Floats], ...] = ()
        self._settled = np.inf  # the episode from which planning changes nothing

    def play(self, runs: range, milestones: Ints, names: Names = (), kept: int = 0) -> Played:
        source = self._source(None, runs.start)
        whole = self._arguments(source, self.start, milestones, len(runs), kept)
        played = Played(whole["results"], whole["tally"])
        for done in range(milestones[-1] + 1):
            start = self._checkpoint(done)
            # Measure now, and act for one episode; or once nothing changes, for all the rest.
            settled = done >= self._settled or done == milestones[-1]
            stops = np.append(done, milestones[milestones > done] if settled else done + 1)
            part, _ = self._run(self._arguments(source, start, stops, len(runs), 0, names))
            places_of = np.searchsorted(milestones, stops)
            measured = (milestones[places_of] == stops) & (settled | (stops == done))
            played.results.errors[:, places_of[measured]] = part.results.errors[:, measured]
            played.tally.optimal_share[:, places_of[measured]] = part.tally[-1][:, measured]
            for sums, more in zip(played.tally[:-1], part.tally[:-1], strict=True):
                sums[:, places_of[1:]] += more[:, 1:]
            if settled:
                break
        for place, episodes in enumerate(milestones[len(milestones) - kept :].tolist()):
            played.results.values[:, place] = self._checkpoint(episodes).values
        return played

    def act(
        self, start: Checkpoint, episodes: int, steered: Sequence[int] = ()
    ) -> tuple[Tape, Checkpoint | None]:
        planned = self._checkpoint(start.episodes)
        return super().act(planned, episodes if start.episodes >= self._settled else 1, steered)

    def values_after(self, tape: Tape, episodes: int) -> Floats:
        return self._checkpoint(episodes).values

    def recomputed(self, before: Floats, after: Floats) -> Ints:
        return np.arange(self.actions.pairs)

    def choices(self, tape: Tape, start: Checkpoint) -> None:
        return None

    def evidence(self, tape: Tape, episode: int) -> Floats:
        """The values of the process's own pairs, before that episode's planning."""
        return self._planned(episode)

    def _checkpoint(self, episodes: int) -> Checkpoint:
        Q, actions = self._planned(episodes), self._process.actions
        # Actions that differ only by rounding are made equal, so that the agent takes them as ties.
        best = actions.best(Q, TIE)
        Q = np.where(best, actions.largest(Q)[actions.state_of_pair], Q)
        values = self.start.values.copy()
        values[: self.actions.pairs] = as_observed_pairs(self.environment, Q, actions.among(best))
        return Checkpoint(episodes, values, self.start.counts)

    def _planned(self, episodes: int) -> Floats:
        earlier = (each for each in self._recent if each[0] <= episodes)
        done, Q = max(earlier, key=lambda each: each[0], default=(0, self._initial))
        while done < min(episodes, self._settled):
            check_stop()
            before, Q = Q, self._plan(self._process, self.gamma, Q)
            if np.array_equal(before, Q):
                self._settled = done
            else:
                done += 1
        self._recent = (*self._recent[-3:], (done, Q))
        return Q


def player_for(environment: Environment, gamma: float, learner: Learner, seed: int) -> Player:
    """Raises NoAnswerError if this learner cannot work in this environment."""
    if learner.code:
        from tdsim.engine.own_code.player import OwnCodePlayer  # off the launch path

        return OwnCodePlayer(environment, gamma, learner, seed)
    plans = isinstance(learner.method, PlanningAlgorithm)
    return (Planner if plans else Player)(environment, gamma, learner, seed)
