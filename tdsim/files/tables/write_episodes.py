"""Writes a tape as a table with a row for each step."""

import csv
from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdsim.files.csv_export import as_cell
from tdsim.files.writing import write_atomically
from tdsim.model.arrays import Indices, Ints
from tdsim.model.errors import LimitError
from tdsim.model.limits import MAX_FILE_BYTES
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.listed import name_for_end
from tdsim.model.processes.tape import Tape

_ROWS_AT_A_TIME = 100_000


def write_episodes(
    path: Path,
    environment: Environment,
    tape: Tape,
    pairs: Indices | Ints | None,
    own_actions: bool = False,
) -> None:
    """`pairs` has the one that led to each of the tape's places, if there are actions.

    With `own_actions` a learner chose them, and not the environment's behaviour.
    """
    names = _cells([*environment.states, name_for_end(environment.states)])
    states, text = tape.state_of_row[tape.rows], StringIO()
    writer = csv.writer(text, lineterminator="\n")
    steps = np.delete(np.arange(len(states)), tape.bounds[:-1])
    for first in range(0, len(steps), _ROWS_AT_A_TIME):
        places = steps[first : first + _ROWS_AT_A_TIME]
        episodes, ends = tape.bounds.searchsorted(places), states[places] == environment.end
        columns = {"episode": episodes, "state": names[states[places - 1]]}
        if pairs is not None and environment.actions:
            columns["action"] = _cells(environment.actions.names)[pairs[places]]
            if environment.behaviour is not None and not own_actions:
                columns["behaviour_probability"] = environment.behaviour[pairs[places]]
            elif environment.logged_chances is not None:
                columns["behaviour_probability"] = environment.logged_chances[tape.rows[places]]
        columns |= {
            "reward": tape.reward_of_row[tape.rows[places]],
            "next_state": names[states[places]],
            "terminated": ends * 1,
            "truncated": (~ends & (tape.bounds[episodes] == places + 1)) * 1,
        }
        if first == 0:
            writer.writerow(columns)
        writer.writerows(zip(*(column.tolist() for column in columns.values()), strict=True))
        if text.tell() > MAX_FILE_BYTES:
            raise LimitError(
                f"{path} would be too large to open again, since the limit is "
                f"{MAX_FILE_BYTES // 10**6} MB; ask for fewer episodes"
            )
    write_atomically(path, text.getvalue().encode())


def _cells(names: Iterable[str]) -> NDArray[Any]:
    return np.array([*map(as_cell, names)], object)
