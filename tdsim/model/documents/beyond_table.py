"""Whether a document goes beyond on-policy learning with a table."""

from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import FIGURE, Study
from tdsim.model.environments import BEYOND_TABLE_RECIPES


def is_beyond_table(document: Scene | Study) -> bool:
    environment = document.environment
    if isinstance(document, Scene):
        learners, usual = list(document.learners.values()), True
    else:
        learners, usual = [s.learner for s in document.series], document.figure in FIGURE.options
    return (
        not usual
        or document.error is not None
        or environment.is_off_policy
        or environment.name in BEYOND_TABLE_RECIPES
        or any(e.method.needs_features or e.options.keys() & e.extensions for e in learners)
    )
