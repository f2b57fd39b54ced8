"""The scene: one immutable value that says everything the window shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tdsim.model.environment import Environment
from tdsim.model.errors import LimitError
from tdsim.model.learner import Learner
from tdsim.model.limits import MAX_LEARNERS

DEFAULT_PANELS = ("experience", "update", "values", "error", "traces")


class Position(NamedTuple):
    """`episodes` are complete, and `steps` of the next are taken.

    Controls may count `steps` past either end of the episode. The engine, which knows the tape,
    carries them over.
    """

    episodes: int = 0
    steps: int = 0


@dataclass(frozen=True)
class Scene:
    environment: Environment
    gamma: float
    learners: Mapping[int, Learner]  # by number, from 1; the number fixes colour and marker
    horizon: int  # episodes on the timeline
    seed: int = 0
    position: Position = Position()  # noqa: RUF009 (a named tuple is immutable)
    chosen: int = 1  # the learner that single-learner panels are about
    inspected: int = 0  # which of the present step's updates is explained
    panels: tuple[str, ...] = DEFAULT_PANELS
    log_episodes: bool = False
    log_error: bool = False

    @classmethod
    def of(cls, environment: Environment, seed: int = 0) -> "Scene":
        """The environment with its own defaults, before anything has happened."""
        learners = dict(enumerate(environment.learners, start=1))
        return cls(environment, environment.gamma, learners, environment.episodes, seed)

    @property
    def learner(self) -> Learner:
        return self.learners[self.chosen]

    def at(self, episodes: int, steps: int = 0) -> "Scene":
        return replace(self, position=Position(episodes, steps), inspected=0)

    def stepped(self, steps: int) -> "Scene":
        return self.at(self.position.episodes, self.position.steps + steps)

    def toggled(self, switch: str) -> "Scene":
        change: dict[str, Any] = {switch: not getattr(self, switch)}
        return replace(self, **change)

    def moved_to(self, environment: Environment) -> "Scene":
        """Another environment with its own defaults, seen in the same way."""
        return replace(Scene.of(environment, self.seed), panels=self.panels)

    def with_seed(self, seed: int) -> "Scene":
        """Other episodes, and as many of them."""
        return replace(self.at(self.position.episodes), seed=seed)

    def with_environment(self, environment: Environment) -> "Scene":
        """The same learners and moment, in a variant of the environment."""
        return replace(self.at(self.position.episodes), environment=environment)

    def with_learner(self, number: int, learner: Learner) -> "Scene":
        learners = dict(sorted({**self.learners, number: learner}.items()))
        return replace(self, learners=learners, chosen=number)

    def with_new_learner(self, learner: Learner) -> "Scene":
        for number in range(1, MAX_LEARNERS + 1):
            if number not in self.learners:
                return self.with_learner(number, learner)
        raise LimitError(f"a scene holds at most {MAX_LEARNERS} learners")

    def without_learner(self, number: int) -> "Scene":
        learners = {kept: learner for kept, learner in self.learners.items() if kept != number}
        chosen = self.chosen if self.chosen in learners else min(learners)
        return replace(self, learners=learners, chosen=chosen)
