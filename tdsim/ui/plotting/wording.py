"""Shorter ways to say a thing, for where room is short."""

from PySide6.QtGui import QFont

from tdsim.model.documents.scene import Scene
from tdsim.model.learning.importance import CORRECTIONS
from tdsim.ui.plotting.legend import learner_names
from tdsim.ui.theme.painting import elided, width_of

_SHORTER = {
    "Monte-Carlo": ("MC",),
    "Dynamic programming": ("DP",),
    "n-step TD": ("n-step",),
    "Expected Sarsa": ("Exp. Sarsa",),
    "Double Q-learning": ("Double Q",),
    "Value iteration": ("Value iter.", "VI"),
    "Policy iteration": ("Policy iter.", "PI"),
    "True online TD(λ)": ("True online", "TOTD"),
}


def fitting_text(font: QFont, room: float, *wordings: str) -> str:
    """The first that fits, or else the last, cut short."""
    fitting = (text for text in wordings if width_of(text, font) <= room)
    text = next(fitting, None)
    return elided(wordings[-1], font, room) if text is None else text


def learner_wordings(scene: Scene, number: int) -> tuple[str, ...]:
    """Its names from longest to shortest. The title is abbreviated before settings are dropped."""
    name, title = learner_names(scene)[number], scene.learners[number].title
    titles = [title]
    for long, shorter in _SHORTER.items():
        titles += [title.replace(long, short) for short in shorter if long in title]
    corrections = [word for word in name.split(", ") if word in (*CORRECTIONS, "uncorrected")]
    return (*(name.replace(title, each) for each in titles), *corrections, *titles, str(number))


def short_wordings(scene: Scene, number: int) -> list[str]:
    """Only those in which a long title is abbreviated."""
    wordings = learner_wordings(scene, number)
    return [each for each in wordings if not any(long in each for long in _SHORTER)]
