"""Turns a scene into a frame: every number that the window shows for it."""

from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from cachetools import LRUCache

from tdsim.engine.control.lineup import Lineup
from tdsim.engine.parallel import in_order
from tdsim.engine.replay.history import History, Track, track_without_values
from tdsim.engine.replay.recorder import TOO_LONG, Recorder
from tdsim.engine.replay.replay import replayer_for
from tdsim.model.arrays import Floats, Indices
from tdsim.model.documents.scene import Position, Scene
from tdsim.model.errors import LimitError, NoAnswerError
from tdsim.model.exact.optimal import optimum_if_any, why_no_optimum
from tdsim.model.exact.truth import behaviour_values, true_values
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_LEARNERS, MAX_STEPS
from tdsim.model.processes.tape import Episode, Tape

# A start takes the memory of three steps. Counting it so keeps any tape on show within 80 MB.
_START_COST = 3
_WORTH_A_THREAD = 500_000  # steps; more than a frame of playback takes
_FULL = f"the window holds at most {MAX_STEPS:,} steps, counting an episode's start as three"


@dataclass(frozen=True, eq=False)
class Frame:
    """Between episodes, a frame shows the end of the one just finished."""

    scene: Scene  # with its position settled on the tape
    tracks: Mapping[int, Track]  # by the learners' numbers
    truth: Floats | None  # by state; in control, the optimal values
    why_no_truth: str
    why_stopped: str  # set if the scene asked to go past a limit

    @property
    def track(self) -> Track:
        return self.tracks[self.scene.chosen]

    @property
    def tape(self) -> Tape:
        """The chosen learner's, like `number`, `episode` and `step`."""
        return self.track.tape

    @property
    def number(self) -> int:
        return self.track.number

    @property
    def episode(self) -> Episode:
        return self.track.episode

    @property
    def step(self) -> int:
        return self.track.step + self.scene.next_step_shown

    @property
    def rows(self) -> Indices:
        """The process's outcomes that make up the episode."""
        return self.tape.rows_of(self.number)

    @property
    def steps_taken(self) -> int:
        """In the whole run."""
        return self.tape.steps_before(self.number) + self.step

    @property
    def at_end(self) -> bool:
        return self.step == self.episode.steps

    @property
    def steered(self) -> bool:
        return any(each.episode == self.number for each in self.scene.steered)

    @property
    def shown_truth(self) -> Floats | None:
        """The truth, unless the lecturer is keeping it back."""
        return None if self.scene.truth_hidden else self.truth

    @property
    def behaviour_truth(self) -> Floats | None:
        """The values of the policy that off-policy episodes follow."""
        return behaviour_values(self.scene.environment, self.scene.gamma)

    @property
    def shown_behaviour_truth(self) -> Floats | None:
        hidden = self.scene.truth_hidden or self.scene.task == CONTROL
        return None if hidden else self.behaviour_truth

    @property
    def ratios(self) -> Floats:
        """In prediction, ρ_t for each step of the episode, those still to come included."""
        return self.scene.environment.ratio_of_row[self.rows[1:]]

    @property
    def running_ratios(self) -> Floats:
        """ρ_0 … ρ_t, likewise."""
        with np.errstate(all="ignore"):
            products: Floats = np.nan_to_num(np.cumprod(self.ratios), posinf=np.inf)
        return products

    @property
    def cut_off(self) -> bool:
        return bool(self.episode.states[-1] != self.scene.environment.end)


class Simulation:
    """What it keeps between frames only makes them quicker, never different."""

    def __init__(self) -> None:
        self._experience: object = None  # what the recorder and the histories are of
        self._recorder: Recorder | None = None
        self._histories: LRUCache[object, History] = LRUCache(3 * MAX_LEARNERS)
        self._lineup = Lineup()

    def frame(self, scene: Scene) -> Frame:
        if scene.task == CONTROL and scene.environment.actions:
            return self._control_frame(scene)
        environment = scene.environment
        experience = (environment, scene.seed, scene.steered)
        if self._recorder is None or experience != self._experience:
            self._recorder = Recorder(
                environment, scene.seed, steered=scene.steered, start_cost=_START_COST
            )
            self._experience = experience
            self._histories.clear()
        recorder = self._recorder
        position, stopped = _settle(recorder, scene.position)
        scene = replace(scene, position=position, horizon=_horizon_for(scene, position))

        tape = recorder.tape
        between_episodes = (
            position.steps == 0 and position.episodes > 0 and not scene.next_step_shown
        )
        number = position.episodes - between_episodes
        episode = tape.episode(number)
        step = episode.steps if between_episodes else position.steps

        def track(learner: Learner) -> Track:
            try:
                return self._history_of(learner, scene).track(tape, number, episode, step)
            except NoAnswerError as error:
                return track_without_values(
                    learner, environment.end, str(error), tape, number, step
                )

        self._catch_up(scene, tape)
        tracks = {each: track(learner) for each, learner in scene.learners.items()}
        try:
            truth = true_values(environment, scene.gamma)[environment.phase_of(number)]
            why_no_truth = ""
        except NoAnswerError as error:
            truth, why_no_truth = None, str(error)
        why_stopped = _FULL if stopped else ""
        return Frame(scene, tracks, truth, why_no_truth, why_stopped)

    def _control_frame(self, scene: Scene) -> Frame:
        position, stopped = self._lineup.settle(scene)
        scene = replace(scene, position=position, horizon=_horizon_for(scene, position))
        optimum = optimum_if_any(scene.environment, scene.gamma)
        return Frame(
            scene,
            self._lineup.tracks(scene),
            None if optimum is None else optimum.values,
            why_no_optimum(scene.environment, scene.gamma),
            TOO_LONG if stopped else "",
        )

    def _history_of(self, learner: Learner, scene: Scene) -> History:
        if (
            key := (scene.gamma, learner.key, weighted := scene.weighted_error)
        ) not in self._histories:
            replayer = replayer_for(scene.environment, scene.gamma, learner, weighted)
            self._histories[key] = History(replayer)
        return self._histories[key]

    def _catch_up(self, scene: Scene, tape: Tape) -> None:
        """Learners that have much to learn do so side by side."""
        episodes, behind = scene.position.episodes, set()
        for learner in scene.learners.values():
            with suppress(NoAnswerError):  # its track will say why
                history = self._history_of(learner, scene)
                if history.steps_behind(tape, episodes) > _WORTH_A_THREAD:
                    behind.add(history)
        if len(behind) > 1:
            with suppress(NoAnswerError):
                list(in_order(lambda history: history.learn_until(tape, episodes), behind))


def _settle(recorder: Recorder, wanted: Position) -> tuple[Position, bool]:
    """The position with its steps carried over, and whether a limit held it back."""
    tape = recorder.reach(episodes=wanted.episodes + 1)
    if tape.episodes == 0:
        raise LimitError(f"{_FULL}, and the first episode here is longer than that")
    if wanted.episodes > tape.episodes:
        return Position(tape.episodes), True
    steps = max(0, tape.steps_before(wanted.episodes) + wanted.steps)
    tape = recorder.reach(steps=steps + 1)
    if steps > tape.steps_before(tape.episodes):
        return Position(tape.episodes), True
    episodes = bisect_right(range(tape.episodes + 1), steps, key=tape.steps_before) - 1
    return Position(episodes, steps - tape.steps_before(episodes)), False


def _horizon_for(scene: Scene, position: Position) -> int:
    """The scene's horizon, or past it the next round number, so that axes seldom move."""
    needed = position.episodes + (position.steps > 0)
    if needed <= scene.horizon:
        return scene.horizon
    decade: int = 10 ** (len(str(needed)) - 1)
    return next(factor * decade for factor in (1, 2, 5, 10) if factor * decade >= needed)
