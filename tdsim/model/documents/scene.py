"""The scene: one immutable value that says everything the window shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from tdsim.model.documents.panels import (
    FOR_CARD_CONTROL,
    FOR_CONTROL,
    FOR_DATA,
    FOR_DATA_CONTROL,
    FOR_OWN_DATA,
    OVERVIEW,
    Panels,
)
from tdsim.model.errors import LimitError
from tdsim.model.features.basis import weighs_error
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.processes.drawings import Cards, SignedCards
from tdsim.model.processes.environment import Environment


class Position(NamedTuple):
    """`episodes` are complete, and `steps` of the next are taken.

    Controls may count `steps` past either end of the episode. The engine, which knows the tape,
    carries them over.
    """

    episodes: int = 0
    steps: int = 0


class Steered(NamedTuple):
    """Stands in for a sampled episode. It opens with chosen outcomes; chance does the rest.

    In control it opens with chosen actions instead, which every learner takes.
    """

    episode: int
    rows: tuple[int, ...] = ()
    actions: tuple[int, ...] = ()  # each as its place among its state's

    @property
    def steps(self) -> int:
        return len(self.actions) or len(self.rows) - 1


Experience = tuple[Environment, int, tuple[Steered, ...]]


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
    next_step_shown: bool = False  # it is drawn, though no learner has learned from it yet
    steered: tuple[Steered, ...] = ()  # in the order of their episodes
    steering: bool = False  # the class is asked for each next outcome
    panels: Panels = OVERVIEW
    enlarged: str | None = None  # a panel that fills the stage for now
    hide: tuple[str, ...] = ()  # parts of panels, as "error.run"; the rest get their room
    state: str | None = None  # the one that single-state panels are about; None: a typical one
    moment: int = 0  # the time t of the episode whose returns are taken apart
    truth_hidden: bool = False
    means_hidden: bool = False  # mean curves give away how a run will go
    surfaces: bool = False  # Blackjack's values as surfaces, not heat maps
    each_step: bool = False  # the table has a row for each step, not each episode
    log_episodes: bool = False
    log_error: bool = False
    error: str | None = None  # weighted or unweighted; None: weighted if a learner has features
    exercise: str | None = None  # a task for the student, shown above it
    origin: Path | None = field(default=None, compare=False)  # the file that Save goes back to
    mine_key: str = field(default="", compare=False)  # ties it to an entry of the Mine list

    @classmethod
    def of(cls, environment: Environment, seed: int = 0, task: str | None = None) -> "Scene":
        """The environment with its own defaults, before anything has happened."""
        seeks_best = (task or environment.task) == CONTROL
        suggested = environment.control_learners if seeks_best else environment.learners
        learners = dict(enumerate(suggested, start=1))
        scene = cls(environment, environment.gamma, learners, environment.episodes, seed)
        return replace(scene, panels=scene.overview)

    @property
    def overview(self) -> Panels:
        """The panels that suit its environment and its task."""
        if self.task == PREDICTION:
            own_data = self.environment.panels == FOR_DATA and not self.environment.name
            return FOR_OWN_DATA if own_data else self.environment.panels
        if self.environment.data is not None:
            return FOR_DATA_CONTROL
        cards = isinstance(self.environment.drawing, Cards | SignedCards)
        return FOR_CARD_CONTROL if cards else FOR_CONTROL

    @property
    def task(self) -> str:
        """PREDICTION or CONTROL. All of a scene's learners have the same."""
        return self.learner.method.task

    @property
    def experience(self) -> Experience:
        """All that decides what is on its tape, or in control its luck."""
        return self.environment, self.seed, self.steered

    @property
    def weighted_error(self) -> bool:
        return weighs_error(self.environment, self.learners.values(), self.error)

    @property
    def visible_panels(self) -> Panels:
        return ((self.enlarged,),) if self.enlarged else self.panels

    def shows(self, panel: str) -> bool:
        return any(panel in row for row in self.visible_panels)

    def hides(self, panel: str, part: str) -> bool:
        return f"{panel}.{part}" in self.hide

    @property
    def in_full(self) -> "Scene":
        """With everything that a page or a slide left out to make its point."""
        return replace(self, hide=(), means_hidden=False)

    @property
    def state_number(self) -> int:
        """The chosen state's number; by default, that of the likeliest state to start in."""
        environment = self.environment
        if self.state in environment.states:
            return environment.states.index(self.state)
        return environment.likeliest_start

    @property
    def learner(self) -> Learner:
        return self.learners[self.chosen]

    def at(self, episodes: int, steps: int = 0) -> "Scene":
        return replace(self, position=Position(episodes, steps), inspected=0, next_step_shown=False)

    def stepped(self, steps: int) -> "Scene":
        return self.at(self.position.episodes, self.position.steps + steps)

    def toggled(self, switch: str) -> "Scene":
        change: dict[str, Any] = {switch: not getattr(self, switch)}
        return replace(self, **change)

    def moved_to(self, environment: Environment) -> "Scene":
        """Another environment, with its own defaults. The student's own algorithms come along."""
        task = CONTROL if self.task == CONTROL and environment.actions else None
        if self.task == PREDICTION and any(each.code for each in self.learners.values()):
            task = PREDICTION
        moved = replace(Scene.of(environment, self.seed, task), truth_hidden=self.truth_hidden)
        return moved.with_own_code_of(self)

    def with_task(self, task: str) -> "Scene":
        """From the beginning, with the learners that the environment suggests for that task."""
        if task == self.task:
            return self
        if task == CONTROL:
            self.environment.require_actions("finding the best policy")
        fresh = Scene.of(self.environment, self.seed, task)
        switched = replace(self.at(0), learners=fresh.learners, chosen=1, steered=())
        return replace(switched, panels=fresh.panels, enlarged=None)

    def with_own_code_of(self, other: "Scene") -> "Scene":
        """With the other's learners that are a student's code, if need be in place of its last."""
        if other.task != self.task:
            return self
        own = {n: replace(each, initial=None) for n, each in other.learners.items() if each.code}
        files = {each.code.path for each in own.values() if each.code}
        rest = {n: x for n, x in self.learners.items() if not (x.code and x.code.path in files)}
        learners = dict(list(rest.items())[: MAX_LEARNERS - len(own)])
        for number, learner in own.items():
            free = (n for n in (number, *range(1, MAX_LEARNERS + 1)) if n not in learners)
            learners[next(free)] = learner
        chosen = self.chosen if self.chosen in learners else min(learners)
        return replace(self, learners=dict(sorted(learners.items())), chosen=chosen)

    def with_seed(self, seed: int) -> "Scene":
        """The same number of episodes, drawn from another seed."""
        return replace(self.at(self.position.episodes), seed=seed, steered=())

    def with_environment(self, environment: Environment) -> "Scene":
        """The same learners and number of episodes, in a variant of the environment."""
        return replace(self.at(self.position.episodes), environment=environment, steered=())

    def with_steered(self, steered: Steered) -> "Scene":
        others = (each for each in self.steered if each.episode != steered.episode)
        return replace(self, steered=tuple(sorted((*others, steered))))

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
