"""The text of a file of episodes, a process or a policy. A workbook's sheet becomes CSV."""

import re
from io import BytesIO
from pathlib import Path

from tdsim.files.csv_export import csv_text
from tdsim.files.tables.readings import Ambiguous, Choices, Reading
from tdsim.files.text import read_bytes, read_text
from tdsim.model.errors import InputError

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_NOT_READ = {
    "JSON": ".json .jsonl .ndjson",
    "NumPy's format": ".npz .npy",
    "a pickle": ".pkl .pickle .pt .pth",
    "Parquet or Arrow": ".parquet .feather .arrow",
    "HDF5": ".h5 .hdf5",
    "MATLAB's format": ".mat",
    "a compressed file": ".zip .gz",
    "a document": ".pdf .docx .doc .rtf .ipynb",
}
_JSON = re.compile(r"""\s*(\[\s*)*\{\s*["'][^"'\n]*["']\s*:""")


def read_table_text(path: Path, choices: Choices | None = None) -> str:
    suffix = path.suffix.lower()
    if suffix == ".tdsim":  # it may embed a table, and would be misread as one with faults
        raise InputError(
            "this is a scene, study or lesson; open it in the window, "
            "or give it without an option, as in tdsim run FILE.tdsim"
        )
    for name, suffixes in _NOT_READ.items():
        if suffix in suffixes.split():
            raise _not_read(f"{name} ({suffix})")
    if suffix in _WORKBOOKS:
        return _sheet_as_csv(read_bytes(path), (choices or {}).get("sheet"))
    return without_json(read_text(path))


def without_json(text: str) -> str:
    if _JSON.match(text):
        raise _not_read("JSON")
    return text


def _not_read(name: str) -> InputError:
    return InputError(
        f"this is {name}, which tdsim does not read; "
        "save it as CSV, with columns such as episode,state,reward"
    )


def _sheet_as_csv(content: bytes, chosen: str | None) -> str:
    from python_calamine import CalamineError, CalamineWorkbook  # most files are text

    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"this workbook cannot be read: {error}") from error
    filled = [name for name, sheet in sheets.items() if sheet.height]
    if chosen is None and len(filled) > 1:
        readings = [Reading(f"the sheet {name}", {"sheet": name}) for name in filled]
        raise Ambiguous("the workbook has several sheets", readings)
    if chosen is not None and chosen not in sheets:
        raise InputError(f"there is no sheet {chosen!r:.40}; there are {', '.join(sheets)}")
    if not filled:
        return ""
    rows = sheets[chosen or filled[0]].to_python(skip_empty_area=False)
    margin = min(next((n for n, x in enumerate(row) if x != ""), len(row)) for row in rows)
    cells = ([*map(_written, row[margin:])] for row in rows)
    if len(rows[0]) - margin == 1:  # whole episodes may have been typed into one column's cells
        return "\n".join(cell for [cell] in cells)
    return csv_text(cells)


def _written(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
