"""A saved scene as a command's settings. Options on the command line override it."""

import argparse
from pathlib import Path

from tdsim.cli import options as shared
from tdsim.files.saved.documents import open_document
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import EPISODES


def chosen_scene(options: argparse.Namespace) -> Scene | None:
    """The scene that was named, if any. Its γ becomes the option's default."""
    if options.scene is None:
        return None
    if options.set:
        raise InputError("--set cannot change a saved scene's environment")
    if not isinstance(scene := open_document(Path(options.scene)), Scene):
        raise InputError(f"{options.scene} is a {type(scene).__name__.lower()}, not a scene")
    options.gamma = scene.gamma if options.gamma is None else options.gamma
    return scene


def learner_of(scene: Scene, options: argparse.Namespace) -> Learner:
    """The scene's seed, episodes and kind of error become the options' defaults too."""
    number = scene.chosen if options.learner is None else options.learner
    if number not in scene.learners:
        raise InputError(f"the scene's learners are {', '.join(map(str, scene.learners))}")
    learner, given = scene.learners[number], shared.learner_options(options)
    learner = learner.using(given.pop("algorithm", learner.algorithm))
    for name in sorted(given, key=lambda name: name != "updates"):
        learner = learner.set(name, given[name])
    if options.episodes is None:
        options.episodes = scene.position.episodes or scene.horizon
    options.seed = scene.seed if options.seed is None else options.seed
    options.error = options.error or ("weighted" if scene.weighted_error else "unweighted")
    if any(each.episode < EPISODES.check(options.episodes) for each in scene.steered):
        raise InputError("the scene has steered episodes, which only the window and render replay")
    settings = ", ".join(learner.phrase(name) for name in learner.options if name != "algorithm")
    options.notes.append(
        f"Learner {number} of {len(scene.learners)}: {learner.title} ({settings}), "
        f"after episode {options.episodes}."
    )
    return learner
