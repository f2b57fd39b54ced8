"""A lecture: slides, each with one idea and one live picture."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tdsim.model.documents.lesson import Control
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study

MOST_CONTROLS = 2  # on a slide


class Words(NamedTuple):
    """The title is plain. The others may hold expressions, about the scene that they go with."""

    title: str
    text: str = ""
    formula: str = ""  # LaTeX, set beneath the picture

    @property
    def displayed_formula(self) -> str:
        """The formula as a displayed equation in a lesson's Markdown."""
        return self.formula and f"$${' '.join(self.formula.split())}$$"


class Opening(NamedTuple):
    """What a slide asks and shows before its reveal."""

    words: Words
    scene: Scene


@dataclass(frozen=True, eq=False)
class Slide:
    words: Words
    scene: Scene
    opening: Opening | None = None
    study: Study | None = None  # its figure is the picture, in place of the scene's panels
    controls: tuple[Control, ...] = ()
    claims: tuple[str, ...] = ()  # what the words assert, as expressions that must hold

    @classmethod
    def of_study(cls, words: Words, study: Study) -> "Slide":
        return cls(words, study.scene(study.learners[0], study.episodes), study=study)


@dataclass(frozen=True, eq=False)
class Lecture:
    title: str
    summary: str
    slides: tuple[Slide, ...]
    origin: Path | None = None  # the file that it was read from
    mine_key: str = ""  # ties it to an entry of the Mine list


def as_slide_scene(scene: Scene) -> Scene:
    """With only the panels in view, and cut loose from its file and its entry in Mine."""
    return replace(scene, panels=scene.visible_panels, enlarged=None, origin=None, mine_key="")
