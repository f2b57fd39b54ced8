"""Shorter ways to say a thing, for where room is short."""

from PySide6.QtGui import QFont

from tdsim.model.documents.scene import Scene
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import CORRECTION, FEATURES, Learner
from tdsim.model.learning.offered import chosen_correction
from tdsim.ui.theme.painting import elided, width_of


def fitting_text(font: QFont, room: float, *wordings: str) -> str:
    """The first that fits, or else the last, cut short."""
    fitting = (text for text in wordings if width_of(text, font) <= room)
    text = next(fitting, None)
    return elided(wordings[-1], font, room) if text is None else text


def learner_wordings(scene: Scene, number: int) -> tuple[str, ...]:
    """Its names from longest to shortest. The title is abbreviated before settings are dropped."""
    return _wordings(scene, number, scene.learners[number].titles)


def short_wordings(scene: Scene, number: int) -> tuple[str, ...]:
    """Likewise, but without the full title if it has a shorter one."""
    titles = scene.learners[number].titles
    return _wordings(scene, number, titles[1:] or titles)


def _wordings(scene: Scene, number: int, titles: tuple[str, ...]) -> tuple[str, ...]:
    """The longer ones add whatever tells it from another learner with the same method."""
    learner = scene.learners[number]
    alike = [each for each in scene.learners.values() if each.title == learner.title]
    settings = [
        learner.phrase(name)
        for name in (*learner.parameters, FEATURES)
        if any(other.get(name) != learner.get(name) for other in alike) and name in learner.options
    ]
    correction = _correction_words(scene, learner, alike)
    in_full = (", ".join([title, *settings, *correction]) for title in titles)
    return (*in_full, *correction, *titles, str(number))


def _correction_words(scene: Scene, learner: Learner, alike: list[Learner]) -> list[str]:
    """Going uncorrected is always worth saying."""
    if not (scene.environment.is_off_policy and CORRECTION in learner.extensions):
        return []
    if (own := chosen_correction(learner)) == NONE:
        return [learner.phrase(CORRECTION)]
    return [own] if own and any(chosen_correction(other) != own for other in alike) else []
