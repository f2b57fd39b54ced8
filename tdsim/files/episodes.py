"""Episodes from a file, in the book's notation or as a table."""

from pathlib import Path

from tdsim.files.tables.columns import PROCESS, candidates
from tdsim.files.tables.episode_table import parse_episode_table
from tdsim.files.tables.notation import parse_notation
from tdsim.files.tables.process_table import read_moves
from tdsim.files.tables.sheet import Sheet, sheet_in
from tdsim.files.text import about, read_text
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment


def read_episodes(path: Path) -> Environment:
    with about(path):
        text = read_table_text(path)
        if (sheet := sheet_in(text)) is None:
            return parse_notation(text, path.name)
        if lists_a_process(sheet) and _sums_to_one(sheet):
            raise InputError(
                f"line {sheet.header_line}: this table of probabilities is a process, "
                "not episodes; use it as an environment"
            )
        return parse_episode_table(sheet, path.name)


def read_table_text(path: Path) -> str:
    """A scene may embed a table, and would be misread as one with faults."""
    if path.suffix.lower() == ".tdsim":
        raise InputError("this is a scene, study or lesson; open it in the window, or render it")
    return read_text(path)


def lists_a_process(sheet: Sheet) -> bool:
    """A log of episodes may note each step's probability too, but then it marks its episodes."""
    roles = set(candidates(sheet.names))
    of_logs = {"episode", "step", "terminated", "done", "truncated"}
    return "probability" in roles and len(roles & set(PROCESS.required)) > 2 and not roles & of_logs


def _sums_to_one(sheet: Sheet) -> bool:
    try:
        return bool(read_moves(sheet))
    except InputError:
        return False
