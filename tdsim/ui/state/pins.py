"""Curves that are kept on the plots, to compare with those of the next setting."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tdsim.engine.averages import Average
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.ui.state.picture import Picture

MOST_PINS = 6  # curves; beyond that the oldest go


class Pin(NamedTuple):
    """One learner's curves as they were."""

    scene: Scene  # with that learner chosen
    values: Floats
    milestones: Ints
    errors: Floats
    average: Average | None

    def is_of(self, scene: Scene) -> bool:
        """Whether one of the scene's own learners has this very setting."""
        mine = self.scene
        alike = (mine.gamma, mine.seed, mine.steered) == (scene.gamma, scene.seed, scene.steered)
        same_world = mine.environment.settings == scene.environment.settings
        keys = (each.key for each in scene.learners.values())
        return alike and same_world and mine.learner.key in keys

    def names(self, scene: Scene) -> tuple[str, ...]:
        """Longest first. They say what sets it apart from the learner that it has become."""
        mine, then = self.scene, self.scene.learner
        now = scene.learners.get(mine.chosen)
        same_method = now is not None and now.title == then.title
        used = [name for name in then.options if name != "algorithm"]
        apart = [name for name in used if same_method and now and now.get(name) != then.get(name)]
        said = [then.phrase(name) for name in (apart if same_method else used[:1])]
        said += [f"γ {mine.gamma:g}"] * (mine.gamma != scene.gamma)
        said += [f"seed {mine.seed}"] * (mine.seed != scene.seed)
        settings = mine.environment.settings.items()
        said += [f"{k} {v}" for k, v in settings if scene.environment.settings.get(k) != v]
        setting = ", ".join(said) or f"episode {mine.position.episodes:,}"
        return f"{then.title}, {setting}", setting if same_method else then.title


def with_curves_of(picture: Picture, pins: Sequence[Pin]) -> tuple[Pin, ...]:
    """The pins and the picture's curves, which take the place of any of the same moment."""
    scene, new = picture.scene, []
    for number, track in picture.frame.tracks.items():
        chosen = scene.with_learner(number, track.learner)
        average = None if scene.means_hidden else picture.averages.get(number)
        new.append(Pin(chosen, track.values, track.milestones, track.errors, average))
    kept = (p for p in pins if not (p.is_of(scene) and p.scene.position == scene.position))
    return (*kept, *new)[-MOST_PINS:]


def pins_for(scene: Scene, pins: Sequence[Pin], *, by_episode: bool = False) -> Iterator[Pin]:
    """Those of this environment that no present curve covers."""
    for pin in pins:
        mine, other = pin.scene.environment, scene.environment
        if (mine.title, mine.states, pin.scene.task) == (other.title, other.states, scene.task):
            if by_episode and pin.scene.weighted_error != scene.weighted_error:
                continue  # its errors were measured another way
            passed = pin.scene.position <= scene.position
            covered = passed if by_episode else pin.scene.position == scene.position
            if not (covered and pin.is_of(scene)):
                yield pin
