"""A study as a TOML table."""

from typing import Any

from tdsim.files.saved.embedding import embed
from tdsim.files.saved.environment_fields import restore
from tdsim.files.saved.fields import Fields, read_each
from tdsim.files.saved.scenes import Table, learner_from, learner_table
from tdsim.model.documents.study import Series, Study
from tdsim.model.errors import InputError
from tdsim.model.learning.algorithm import CONTROL

_GRID = ("alphas", "lookaheads", "epsilons")


class _StudyFields(Fields):
    environment: Table
    series: list[Table]
    gamma: float | None = None
    figure: str | None = None
    episodes: int | None = None
    runs: int | None = None
    seed: int | None = None
    state: str | None = None
    every_alpha: bool | None = None
    measure: str | None = None
    error: str | None = None
    exercise: str | None = None


def study_table(study: Study) -> Table:
    names = [name for name in _StudyFields.model_fields if name not in ("environment", "series")]
    plain = {name.replace("_", "-"): getattr(study, name) for name in names}
    series = [
        learner_table(each.learner)
        | {name: list(getattr(each, name)) for name in _GRID if getattr(each, name)}
        for each in study.series
    ]
    if study.task != CONTROL:
        del plain["measure"]
    given = {name: value for name, value in plain.items() if value is not None}
    return given | {"series": series, "environment": embed(study.environment)}


def study_from(table: object) -> Study:
    fields = _StudyFields.read(table)
    environment = restore(fields.environment)
    series = read_each("series", fields.series, _series)
    plain = fields.model_dump(exclude_none=True, exclude={"environment", "series"})
    return Study(environment, plain.pop("gamma", environment.gamma), series, **plain)


def _series(table: Table) -> Series:
    grid: dict[str, Any] = {name: table.get(name, []) for name in _GRID}
    for name, values in grid.items():
        if not isinstance(values, list):
            raise InputError(f"{name} should be a list, not {values!r:.60}")
    if "code" in table:
        raise InputError("a study runs the built-in methods only, not code of your own")
    return Series(learner_from({k: v for k, v in table.items() if k not in _GRID}), **grid)
