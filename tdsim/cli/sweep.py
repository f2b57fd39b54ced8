"""Try every α with every λ or n, and every ε, on the same luck, and print the mean errors."""

import argparse
import math
from collections.abc import Iterator

from tdsim import api
from tdsim.cli import options as shared
from tdsim.cli.output import cell, number_or_null, print_json, print_table, progress_bar
from tdsim.cli.parser import Parser
from tdsim.engine.study.results import ControlSweep, Sweep
from tdsim.model.learning.learner import Learner

_KEYWORDS = {"alpha": "alpha", "lambda": "lam", "n": "n", "epsilon": "epsilon"}  # they take lists


def configure(parser: Parser) -> None:
    shared.add_environment(parser, or_data=True)
    shared.add_learner(parser, lists=tuple(_KEYWORDS))
    shared.add_runs(parser)
    shared.add_json(parser)


def execute(options: argparse.Namespace) -> None:
    given = shared.learner_options(options)
    lists = {keyword: given.pop(name) for name, keyword in _KEYWORDS.items() if name in given}
    learner, environment = Learner.from_options(given), shared.chosen_environment(options)
    learner = shared.suited(options, environment, learner)
    with progress_bar() as progress:
        result = api.sweep(
            environment, learner, progress=progress, **lists, **shared.run_options(options)
        )
    shared.note_gaps(options, result)
    if result.why_no_error and not isinstance(result, ControlSweep):
        options.notes.append("Only divergence is counted; 'tdsim run' shows a setting's estimates.")
    if options.json:
        results = [
            {
                "alpha": None,
                **_swept(each),
                "rms_error": number_or_null(error),
                "diverged_runs": lost,
            }
            for each, error, _, lost in _settings(result)
        ]
        if isinstance(result, ControlSweep):
            for each, mean in zip(results, result.returns.flat, strict=True):
                each["return"] = number_or_null(mean)
        print_json({"results": results})
    elif isinstance(result, ControlSweep):
        _print_returns(result)
    else:
        _print_readably(result)


def _settings(result: Sweep) -> Iterator[tuple[Learner, float, float, int]]:
    learners = (learner for row in result.learners for learner in row)
    diverged = result.diverged_runs.ravel().tolist()
    return zip(learners, result.rms_error.flat, result.standard_error.flat, diverged, strict=True)


def _swept(learner: Learner) -> dict[str, object]:
    return {name: learner.get(name) for name in _KEYWORDS if name in learner.parameters}


def _print_readably(result: Sweep) -> None:
    names = list(_swept(result.learners[0][0]))[::-1]
    rows = [(*names, "RMS error", "standard error", "diverged runs")]
    for learner, error, spread, lost in _settings(result):
        shown = cell(error, "diverged" if lost else "none")
        rows.append((*_setting(learner, names), shown, cell(spread, "-"), f"{lost:,}"))
    if result.why_no_error:
        rows = [(*row[: len(names)], row[-1]) for row in rows]
    print_table(rows, numbers_from=len(names))
    if len(rows) > 2 and (errors := [e for e in result.rms_error.flat if math.isfinite(e)]):
        where = ", ".join(result.best.phrase(name) for name in names)
        print(f"\nLeast error: {cell(min(errors))}, at {where}")


def _print_returns(result: ControlSweep) -> None:
    names = list(_swept(result.learners[0][0]))[::-1]
    rows = [(*names, "return", "standard error", "RMS error", "diverged runs")]
    returns = zip(result.returns.flat, result.returns_standard_error.flat, strict=True)
    for (learner, error, _, lost), (mean, spread) in zip(_settings(result), returns, strict=True):
        numbers = cell(mean), cell(spread, "-"), cell(error, "diverged" if lost else "none")
        rows.append((*_setting(learner, names), *numbers, f"{lost:,}"))
    print_table(rows, numbers_from=len(names))
    if len(means := {mean for mean in result.returns.flat if math.isfinite(mean)}) > 1:
        where = ", ".join(result.best.phrase(name) for name in names)
        print(f"\nGreatest return: {cell(max(means))}, at {where}")


def _setting(learner: Learner, names: list[str]) -> Iterator[str]:
    return (str(learner.get(name)).removesuffix(".0") for name in names)
