"""Turns a scene into a frame: every number that the window shows for it."""

from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from cachetools import LRUCache

from tdsim.engine.control.history import ControlHistory, control_track_without_values
from tdsim.engine.control.lineup import settle_lineup
from tdsim.engine.control.planner import player_for
from tdsim.engine.parallel import in_order
from tdsim.engine.replay.history import History, Track, track_without_values
from tdsim.engine.replay.recorder import TOO_LONG, Recorder
from tdsim.engine.replay.replay import replayer_for
from tdsim.model.arrays import Floats, Indices
from tdsim.model.documents.scene import Experience, Position, Scene
from tdsim.model.errors import LimitError, NoAnswerError
from tdsim.model.exact.optimal import optimum, why_no_optimum
from tdsim.model.exact.truth import behaviour_values, true_values, why_no_truth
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
        self._experience: Experience | None = None  # what the recorder and the histories are of
        self._recorder: Recorder | None = None
        self._histories: LRUCache[object, History | str] = LRUCache(2 * MAX_LEARNERS)

    def frame(self, scene: Scene) -> Frame:
        if scene.experience != self._experience:
            self._experience, self._recorder = scene.experience, None
            self._histories.clear()
        return self._control_frame(scene) if _acts(scene) else self._prediction_frame(scene)

    def _prediction_frame(self, scene: Scene) -> Frame:
        environment = scene.environment
        self._recorder = self._recorder or Recorder(
            environment, scene.seed, steered=scene.steered, start_cost=_START_COST
        )
        position, stopped = _settle(self._recorder, scene.position)
        scene, tape = _placed_at(scene, position), self._recorder.tape
        number = position.episodes - _between_episodes(scene)
        episode = tape.episode(number)
        step = episode.steps if _between_episodes(scene) else position.steps

        def track(learner: Learner) -> Track:
            try:
                if not isinstance(history := self._history_of(learner, scene), str):
                    return history.track(tape, number, episode, step)
                why = history
            except NoAnswerError as error:
                why = str(error)
            return track_without_values(learner, environment.end, why, tape, number, step)

        _catch_up(self._working(scene), tape, position.episodes)
        tracks = {each: track(learner) for each, learner in scene.learners.items()}
        why = why_no_truth(environment, scene.gamma)
        truth = None if why else true_values(environment, scene.gamma)[environment.phase_of(number)]
        return Frame(scene, tracks, truth, why, _FULL if stopped else "")

    def _control_frame(self, scene: Scene) -> Frame:
        recorders = {h.recorder for h in self._working(scene) if isinstance(h, ControlHistory)}
        position, stopped = settle_lineup(recorders, scene.position)
        scene, environment = _placed_at(scene, position), scene.environment
        number, step = (position.episodes - 1, 2**62) if _between_episodes(scene) else position

        def track(learner: Learner) -> Track:
            if isinstance(history := self._history_of(learner, scene), ControlHistory):
                return history.track_at(number, step)
            return control_track_without_values(environment, learner, str(history))

        tracks = {each: track(learner) for each, learner in scene.learners.items()}
        why = why_no_optimum(environment, scene.gamma)
        truth = None if why else optimum(environment, scene.gamma).values
        return Frame(scene, tracks, truth, why, TOO_LONG if stopped else "")

    def _working(self, scene: Scene) -> set[History]:
        histories = (self._history_of(learner, scene) for learner in scene.learners.values())
        return {history for history in histories if not isinstance(history, str)}

    def _history_of(self, learner: Learner, scene: Scene) -> History | str:
        """Or why this learner cannot work here."""
        if (key := (scene.gamma, learner.key, scene.weighted_error)) not in self._histories:
            given = scene.environment, scene.gamma, learner
            try:
                self._histories[key] = (
                    ControlHistory(player_for(*given, scene.seed), scene.steered)
                    if _acts(scene)
                    else History(replayer_for(*given, scene.weighted_error))
                )
            except NoAnswerError as error:
                self._histories[key] = str(error)
        return self._histories[key]


def _acts(scene: Scene) -> bool:
    return scene.task == CONTROL and scene.environment.actions is not None


def _between_episodes(scene: Scene) -> bool:
    return scene.position.steps == 0 and scene.position.episodes > 0 and not scene.next_step_shown


def _catch_up(histories: set[History], tape: Tape, episodes: int) -> None:
    """Learners that have much to learn do so side by side."""
    behind = [each for each in histories if each.steps_behind(tape, episodes) > _WORTH_A_THREAD]
    if len(behind) > 1:
        with suppress(NoAnswerError):  # its track will say why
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


def _placed_at(scene: Scene, position: Position) -> Scene:
    """Past its horizon, that becomes the next round number, so that axes seldom move."""
    horizon, needed = scene.horizon, position.episodes + (position.steps > 0)
    if needed > horizon:
        decade = 10 ** (len(str(needed)) - 1)
        horizon = next(factor * decade for factor in (1, 2, 5, 10) if factor * decade >= needed)
    return replace(scene, position=position, horizon=horizon)
