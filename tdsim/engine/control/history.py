"""One control learner's run on screen: the tape that it writes, and its past on that tape."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tdsim.engine.control.player import NOTHING, Player
from tdsim.engine.control.worlds import world_of
from tdsim.engine.replay.history import History, Track, track_without_values
from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.recorder import appended, extended
from tdsim.model.arrays import Floats, Indices, Ints, Records
from tdsim.model.documents.scene import Steered
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_EPISODES, MAX_STEPS
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape


@dataclass(frozen=True, eq=False)
class ControlTrack(Track):
    """`values` are each state's largest action value. `log` and `start` are by place in memory.

    A place is a pair's number; for Double Q that holds the mean, and its two tables follow.
    """

    action_values: Floats  # [pair]
    pairs: Indices  # [t]: S_t and A_t, for the whole episode
    choices: Records | None  # [t], for the whole episode: see `acting.CHOICE`. A planner has none.
    optimal_shares: Floats  # at the milestones
    returns: Floats  # undiscounted, of each episode that it has finished
    cut_offs: int  # among those
    next_epsilon: float  # once the episode is over: ε for the next one's first action

    @property
    def lengths(self) -> Ints:
        """The steps of each episode that it has finished."""
        return np.diff(self.tape.bounds[: len(self.returns) + 1]) - 1


class ControlRecorder:
    """Lets a learner act, as far as it is asked to. One that has diverged acts no more."""

    def __init__(self, player: Player, steered: Sequence[Steered] = ()) -> None:
        self._player, self._steered = player, {each.episode: each.actions for each in steered}
        self._reached: Checkpoint | None = player.start
        self.tape = player.world.tape(NOTHING, np.zeros(1, np.int64))
        self.returns, self.cut_offs = np.zeros(0), np.zeros(1, np.int64)  # the latter is cumulative

    @property
    def limit(self) -> int:
        """The most episodes that there is room for, as far as is known."""
        tape = self.tape
        if tape.steps_before(tape.episodes) <= MAX_STEPS:
            return MAX_EPISODES
        return bisect_right(range(tape.episodes + 1), MAX_STEPS, key=tape.steps_before) - 1

    def reach(self, episodes: int) -> Tape:
        while self._reached and (have := self.tape.episodes) < min(episodes, self.limit):
            stop = min([episodes, *(number for number in self._steered if number > have)])
            steered = self._steered.get(have, ())
            more, self._reached = self._player.act(self._reached, stop - have, steered)
            self._append(more)
        return self.tape

    def _append(self, more: Tape) -> None:
        returns = np.add.reduceat(more.reward_of_row[more.rows], more.bounds[:-1])
        cut_off = more.state_of_row[more.rows[more.bounds[1:] - 1]] != self._player.environment.end
        self.returns = appended(self.returns, returns)
        self.cut_offs = appended(self.cut_offs, self.cut_offs[-1] + cut_off.cumsum())
        self.tape = extended(self.tape, more)


class ControlHistory(History):
    def __init__(self, player: Player, steered: Sequence[Steered]) -> None:
        super().__init__(player)
        self._player, self.recorder = player, ControlRecorder(player, steered)
        self._shares = np.zeros(0)  # at the checkpoints
        self._choices: tuple[int, Records | None] = (-1, None)  # and the episode that they are of

    def track_at(self, number: int, step: int) -> ControlTrack:
        """If its episode is shorter, the learner waits at the end; if it has diverged, for good."""
        player, recorder, tape = self._player, self.recorder, self.recorder.reach(number + 1)
        gone = number >= tape.episodes
        number = min(number, tape.episodes - 1)
        episode = tape.episode(number)
        track = self.track(
            tape, number, episode, episode.steps if gone else min(step, episode.steps)
        )
        if self._choices[0] != number:
            self._choices = number, player.choices(tape, track.start)

        complete = number + (track.step == episode.steps)
        action_values = track.values[: player.actions.pairs] + (np.nan if gone else 0)
        values, log = player.actions.largest(action_values), None if gone else track.log
        return ControlTrack(
            **vars(replace(track, values=values, log=log)),
            action_values=action_values,
            pairs=player.world.pair_of_row[tape.rows_of(number)[1:]],
            choices=self._choices[1],
            optimal_shares=self._optimal_shares(tape, track.milestones),
            returns=recorder.returns[:complete],
            cut_offs=int(recorder.cut_offs[complete]),
            next_epsilon=self._next_epsilon(tape, number + 1) if complete > number else np.nan,
        )

    def _next_epsilon(self, tape: Tape, number: int) -> float:
        if number >= tape.episodes:
            return np.nan
        choices = self._player.choices(tape, self._checkpoint(tape, number))
        return 0.0 if choices is None else float(choices[0]["epsilon"])

    def _optimal_shares(self, tape: Tape, milestones: Ints) -> Floats:
        unmeasured = [each.values for each in self._checkpoints[len(self._shares) :]]
        latest = self._checkpoint(tape, int(milestones[-1])).values
        shares = self._player.optimal_shares(np.array([*unmeasured, latest]))
        self._shares = np.append(self._shares, shares[:-1])
        return np.append(self._shares[: len(milestones) - 1], shares[-1])


def control_track_without_values(environment: Environment, learner: Learner, why: str) -> Track:
    """Its agent stands at a start."""
    world = world_of(environment)
    first = np.flatnonzero(world.pair_of_row == world.first_pair[-1])[:1].astype(NOTHING.dtype)
    tape = world.tape(first, np.arange(2))
    track = track_without_values(learner, environment.end, why, tape, 0, 0)
    return ControlTrack(
        **vars(track),
        action_values=np.full(world.first_pair[-1], np.nan),
        pairs=NOTHING,
        choices=None,
        optimal_shares=track.errors,
        returns=np.zeros(0),
        cut_offs=0,
        next_epsilon=np.nan,
    )
