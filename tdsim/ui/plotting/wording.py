"""What learners are called on screen, in longer and shorter wordings."""

from PySide6.QtGui import QFont

from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import CORRECTION, FEATURES, Learner
from tdsim.model.learning.left_out import states_left_out
from tdsim.model.learning.offered import chosen_correction
from tdsim.model.processes.environment import counted
from tdsim.ui.theme.painting import elided, width_of

NO_RETURNS = "no returns, as no episode has ended"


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


def learner_names(scene: Scene) -> dict[int, str]:
    return {number: learner_wordings(scene, number)[0] for number in scene.learners}


def trouble_of(frame: Frame, number: int) -> str:
    """Why a learner's estimates are missing or unchanged, to follow its name."""
    track = frame.tracks[number]
    if track.diverged_at:
        return f": diverged at episode {track.diverged_at:,}"
    if track.why_no_values:
        return ": no answer"
    if lacks_returns(frame, number):
        return f": {NO_RETURNS}"
    left_out = states_left_out(frame.scene.environment, track.learner)
    return f": leaves out {counted(len(left_out), 'state')}" if left_out else ""


def lacks_returns(frame: Frame, number: int) -> bool:
    """Whether it is Monte-Carlo, and has learned nothing because every episode was cut off."""
    learner, start = frame.scene.learners[number], frame.tracks[number].start
    waits = learner.method.needs_returns and not (learner.is_batch or learner.code)
    return waits and frame.cut_off and start.episodes > 0 and not start.counts.any()
