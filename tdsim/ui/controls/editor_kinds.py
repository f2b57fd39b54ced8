"""What the sidebar and the editors both need. Light enough for the launch, unlike the editors."""

from tdsim.model.processes.drawings import Cells
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.listed import can_be_listed

TABLES = "Tables and text (*.csv *.tsv *.txt);;All files (*)"
MOST_TYPED_STEPS = 50_000  # beyond these, an editor would no longer keep up with the keys
MOST_LISTED_ROWS = 50_000


def editor_for(environment: Environment) -> str | None:
    if (data := environment.data) is not None:
        return "episodes" if data.steps_before(data.episodes) <= MOST_TYPED_STEPS else None
    if isinstance(environment.drawing, Cells):
        return "grid"
    assert environment.process
    short = len(environment.process.outcomes) <= MOST_LISTED_ROWS
    return "process" if short and can_be_listed(environment) else None
