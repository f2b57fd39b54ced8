"""Which editor an environment belongs in."""

from tdsim.model.processes.drawings import Cells
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.listed import can_be_listed

TABLES = "Tables and text (*.csv *.tsv *.txt *.md *.xlsx *.xls *.ods);;All files (*)"
MOST_TYPED_STEPS = 50_000  # beyond these, an editor would no longer keep up with the keys
MOST_LISTED_ROWS = 50_000


def kind_of(environment: Environment) -> str:
    if environment.data is not None:
        return "episodes"
    return "grid" if isinstance(environment.drawing, Cells) else "process"


def editor_for(environment: Environment) -> str | None:
    """Its kind, unless that editor cannot hold it."""
    kind, fits = kind_of(environment), True
    if (data := environment.data) is not None:
        fits = data.steps_before(data.episodes) <= MOST_TYPED_STEPS
    elif kind == "process":
        assert environment.process
        decisions = environment.decisions
        rows = len(decisions.source if decisions else environment.process.outcomes)
        fits = rows <= MOST_LISTED_ROWS and can_be_listed(environment)
    return kind if fits else None
