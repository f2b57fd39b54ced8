"""What all results of the Python interface share: a table, to print or to hand to pandas."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from tdsim.model.documents.scene import Scene
from tdsim.model.processes.environment import Environment

Columns = dict[str, Any]  # equally long lists or arrays, by heading
_ROWS_AT_EACH_END = 8


@dataclass(frozen=True, repr=False)
class Result(ABC):
    scene: Scene | None = field(default=None, kw_only=True, compare=False)  # for `show`

    @property
    def environment(self) -> Environment:
        assert self.scene
        return self.scene.environment

    @abstractmethod
    def columns(self) -> Columns:
        """Its main numbers as a table."""

    def to_frame(self) -> Any:
        """`columns` as a DataFrame, indexed by state if it has one row for each."""
        try:
            pandas = import_module("pandas")
        except ImportError as error:
            raise ImportError("to_frame() needs pandas; columns() gives a plain dict") from error
        frame = pandas.DataFrame(self.columns())
        return frame.set_index("state") if "state" in frame else frame

    def __repr__(self) -> str:
        columns = [[name, *_shortened(column)] for name, column in self.columns().items()]
        aligned = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
        rows = ["  ".join(row) for row in zip(*aligned, strict=True)]
        if self.scene:
            rows.insert(0, f"{type(self).__name__} on {self.environment.title}: {self._summary()}")
        return "\n".join(rows)

    def _summary(self) -> str:
        assert self.scene
        return f"episodes 1 to {self.scene.position.episodes:,}"


def _shortened(column: Any) -> list[str]:
    if len(column) > 2 * _ROWS_AT_EACH_END + 4:
        column = [*column[:_ROWS_AT_EACH_END], "…", *column[-_ROWS_AT_EACH_END:]]
    return [f"{cell:z.4g}" if isinstance(cell, float) else str(cell) for cell in column]
