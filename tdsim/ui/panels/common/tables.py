"""Builds the tables in which panels give the numbers that they draw."""

from collections.abc import Mapping, Sequence

import numpy as np

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.wording import learner_names

Columns = Mapping[str, Sequence[object] | Floats | Ints]  # by heading


def table_of(columns: Columns) -> Table:
    plain = (each.tolist() if isinstance(each, np.ndarray) else each for each in columns.values())
    return [tuple(columns), *zip(*plain, strict=True)]


def with_columns(table: Table, columns: Columns) -> Table:
    return [(*row, *more) for row, more in zip(table, table_of(columns), strict=True)]


def note_table(note: str) -> Table:
    """For a panel that has no numbers to give."""
    return [("note",), (note,)]


def learner_headings(scene: Scene) -> dict[int, str]:
    """Numbered, since two learners may have the same name."""
    return {number: f"{number}: {name}" for number, name in learner_names(scene).items()}


def state_values_table(frame: Frame) -> Table:
    headings = learner_headings(frame.scene)
    columns = {headings[number]: track.values for number, track in frame.tracks.items()}
    if frame.shown_truth is not None:
        columns["true value"] = frame.shown_truth
    if (behaviours := frame.shown_behaviour_truth) is not None:
        columns["behaviour’s true value"] = behaviours
    return table_of({"state": frame.scene.environment.states, **columns})
