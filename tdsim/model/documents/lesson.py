"""A lesson: scenes with text. Texts hold expressions, which the engine works out."""

from dataclasses import dataclass
from pathlib import Path

from tdsim.model.documents.scene import Position, Scene


@dataclass(frozen=True)
class Prediction:
    text: str
    when: str  # holds if this is the right one
    feedback: str


@dataclass(frozen=True)
class Slip:
    """A usual mistake in a calculation."""

    value: str
    feedback: str


@dataclass(frozen=True)
class Question:
    """Has either predictions to choose from, or an answer to calculate."""

    prompt: str
    why: str
    choices: tuple[Prediction, ...]
    answer: str
    slips: tuple[Slip, ...]
    requires: str  # what a calculation's fresh numbers must satisfy
    shows_step: bool = False  # it is about the next step, which is drawn before it is learned from
    vary: tuple[tuple[str, tuple[float, ...]], ...] = ()  # settings, and values to draw them from


@dataclass(frozen=True)
class Control:
    name: str  # "transport", "gamma", "seed", or a parameter of the learner's or environment's
    learner: int | None = None


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    text: str
    scene: Scene
    result: Scene  # once the question has been run
    question: Question | None
    controls: tuple[Control, ...]
    claims: tuple[str, ...]  # what the words assert, as expressions that must hold
    then: Position | None = None  # where one more click leads, after the reason


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    summary: str
    pages: tuple[Page, ...]
    origin: Path | None = None  # the file that it was read from
    reviews: tuple[tuple[str, int], ...] = ()  # in a review, each page's own lesson and number
