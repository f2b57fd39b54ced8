"""A control scene's learners, lined up by episode. An episode lasts until the slowest finishes."""

from collections.abc import Collection

import numpy as np
from cachetools import LRUCache

from tdsim.engine.control.history import (
    ControlHistory,
    ControlRecorder,
    control_track_without_values,
)
from tdsim.engine.control.planner import player_for
from tdsim.engine.replay.history import Track
from tdsim.model.arrays import Ints
from tdsim.model.documents.scene import Position, Scene
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_EPISODES, MAX_LEARNERS


class Lineup:
    """Keeps recent learners' histories, so that a slider plays only its own learner again."""

    def __init__(self) -> None:
        self._experience: object = None
        self._histories: LRUCache[object, ControlHistory | str] = LRUCache(2 * MAX_LEARNERS)

    def settle(self, scene: Scene) -> tuple[Position, bool]:
        """The scene's position with its steps carried over, and whether a limit held it back."""
        histories = [self._history_of(learner, scene) for learner in scene.learners.values()]
        recorders = {each.recorder for each in histories if not isinstance(each, str)}
        episodes, steps = scene.position
        if steps < 0:
            first = max(0, episodes + steps)  # each has at least one step
            steps = max(0, steps + int(_lengths(recorders, first, episodes).sum()))
            episodes = first
        count = 1
        while len(ends := _lengths(recorders, episodes, episodes + count).cumsum()):
            passed = int(np.searchsorted(ends, steps, "right"))
            episodes, steps = episodes + passed, steps - int(ends[passed - 1] if passed else 0)
            if passed < len(ends):
                return Position(episodes, steps), False
            count *= 2
        return Position(_limit(recorders)), (episodes, steps) != (_limit(recorders), 0)

    def tracks(self, scene: Scene) -> dict[int, Track]:
        """For a scene whose position is settled."""
        episodes, steps = scene.position
        between_episodes = steps == 0 and episodes > 0 and not scene.next_step_shown

        def track(learner: Learner) -> Track:
            if isinstance(history := self._history_of(learner, scene), str):
                return control_track_without_values(scene.environment, learner, history)
            return history.track_at(
                episodes - between_episodes, 2**62 if between_episodes else steps
            )

        return {number: track(learner) for number, learner in scene.learners.items()}

    def _history_of(self, learner: Learner, scene: Scene) -> ControlHistory | str:
        """Or why this learner cannot work here."""
        if (experience := (scene.environment, scene.seed, scene.steered)) != self._experience:
            self._experience = experience
            self._histories.clear()

        if (key := (scene.gamma, learner.key)) not in self._histories:
            try:
                player = player_for(scene.environment, scene.gamma, learner, scene.seed)
                self._histories[key] = ControlHistory(player, scene.steered)
            except NoAnswerError as error:
                self._histories[key] = str(error)
        return self._histories[key]


def _lengths(recorders: Collection[ControlRecorder], first: int, stop: int) -> Ints:
    """The steps of the slowest learner in each of these episodes, as far as the limit allows."""
    tapes = [recorder.reach(stop) for recorder in recorders]
    stop = min(stop, _limit(recorders))
    longest = np.ones(max(0, stop - first), np.int64)
    for tape in tapes:
        own = np.diff(tape.bounds[first : stop + 1]) - 1
        longest[: len(own)] = np.maximum(longest[: len(own)], own)
    return longest


def _limit(recorders: Collection[ControlRecorder]) -> int:
    return min([MAX_EPISODES, *(each.limit for each in recorders)])
