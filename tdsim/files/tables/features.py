"""Features as a table: `state`, and a column for each feature."""

from pathlib import Path

from tdsim.files.tables.columns import candidates, state_parts
from tdsim.files.tables.headers import sheet_at
from tdsim.files.tables.names import name_in, too_many_states
from tdsim.files.tables.numbers import DecimalMarks, quoted, read_number
from tdsim.files.tables.sheet import Sheet
from tdsim.files.tables.sources import read_table_text
from tdsim.files.text import about, on_line
from tdsim.model.errors import InputError
from tdsim.model.features.choice import ALLOWED, FeatureTable, names_a_kind
from tdsim.model.limits import MAX_STATES, check_feature_count

_MOST_ROWS = 10 * MAX_STATES  # a file may cover more states than some episodes meet


def features_in(given: object) -> object:
    """A file's features if `given` names one; anything else as it is."""
    if isinstance(given, Path):
        return read_features(given)
    if not isinstance(given, str) or names_a_kind(given):
        return given
    if not ((path := Path(given)).suffix or path.parts[1:] or path.is_file()):
        raise InputError(f"features must be {ALLOWED}, not {given!r:.60}")
    return read_features(path)


def read_features(path: Path) -> FeatureTable:
    vectors: dict[str, list[float]] = {}
    with about(path):
        sheet = _sheet(read_table_text(path))
        [state, *_] = candidates(sheet.names).get("state", [None])
        parts = state_parts(sheet.names) if state is None else (state,)
        if state is None and not sheet.names[0]:
            parts = (0,)  # pandas leaves its index without a name
        if not parts:
            raise InputError("no column is named state", sheet.header_line)
        columns = [n for n, name in enumerate(sheet.names) if name and n not in parts]
        if not columns:
            raise InputError("there is no column for a feature", sheet.header_line)
        check_feature_count(len(columns))
        marks = DecimalMarks(sheet.delimiter)
        placed = {"state": parts if parts[1:] else parts[0]} | {str(n): n for n in columns}
        for block in sheet.blocks(placed):
            numbers = [marks.see(block.cells[str(n)], block.lines) for n in columns]
            for line, cell, *row in zip(block.lines, block.cells["state"], *numbers, strict=True):
                with on_line(line):
                    if (name := name_in(cell)) in vectors:
                        raise InputError(f"the state {quoted(cell)} is listed twice")
                    vectors[name] = [read_number(each, "feature") for each in row]
            if len(vectors) > _MOST_ROWS:
                raise too_many_states()
        marks.check()
        return FeatureTable.of(vectors, path.name, [sheet.names[n] for n in columns])


def _sheet(text: str) -> Sheet:
    """The header is the first line that is neither blank nor a comment."""
    for number, line in enumerate(text.split("\n", 100)[:100]):
        if line.strip() and not line.lstrip().startswith("#"):
            return sheet_at(text, number, line)
    raise InputError("it is empty; the table should start with state, and a name for each feature")
