"""Writes a process as a table that reads back the same."""

from collections.abc import Callable, Sequence

from tdsim.files.csv_export import csv_text
from tdsim.files.tables.numbers import write_number
from tdsim.files.tables.process_table import COLUMNS
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.listed import name_for_end
from tdsim.model.processes.moves import chance_of, usual_label
from tdsim.model.processes.process import Outcome


def write_row(row: Outcome, written: Callable[[float], str] = write_number) -> tuple[str, ...]:
    numbers = written(chance_of(row)), written(row.reward)
    return str(row.state), str(row.next_state), *numbers, row.label


def write_table(rows: Sequence[Outcome]) -> str:
    """Without the rows that say where episodes start."""
    width = len(COLUMNS) if any(row.label for row in rows) else len(COLUMNS) - 1
    table = [COLUMNS, *(write_row(row) for row in rows if row.state is not None)]
    return csv_text(cells[:width] for cells in table)


def write_moves(decisions: DecisionProcess) -> str:
    """As `write_table`, with actions. A label that is the default one is left out."""
    end, table = name_for_end(decisions.states), [("action", *COLUMNS)]
    for action, row in decisions.moves():
        if row.state is not None:
            row = row._replace(next_state=row.next_state or end)
            label = "" if row.label == usual_label(action, row) else row.label
            table.append((action, *write_row(row._replace(label=label))))
    width = None if any(cells[-1] for cells in table[1:]) else -1
    return csv_text(cells[:width] for cells in table)
