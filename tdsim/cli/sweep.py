"""Try every α with every λ or n, and every ε, on the same luck, and print the mean errors."""

import argparse

import numpy as np

from tdsim import api
from tdsim.cli import options as shared
from tdsim.cli.output import cell, print_json, print_table, progress_bar
from tdsim.engine.study.results import ControlSweep, Sweep
from tdsim.model.learning.learner import Learner

_KEYWORDS = {"alpha": "alpha", "lambda": "lam", "n": "n", "epsilon": "epsilon"}  # they take lists


def configure(parser: argparse.ArgumentParser) -> None:
    shared.add_environment(parser, or_data=True)
    shared.add_learner(parser, lists=tuple(_KEYWORDS))
    shared.add_runs(parser)
    shared.add_json(parser)


def execute(options: argparse.Namespace) -> None:
    given = shared.learner_options(options)
    lists = {keyword: given.pop(name) for name, keyword in _KEYWORDS.items() if name in given}
    learner, environment = Learner.from_options(given), shared.chosen_environment(options)
    learner = shared.with_suggested_alpha(options, environment, learner)
    with progress_bar() as progress:
        result = api.sweep(
            environment, learner, progress=progress, **lists, **shared.run_options(options)
        )
    shared.note_missing_numbers(options, result)
    if result.why_no_error and not isinstance(result, ControlSweep):
        options.notes.append("Only divergence is counted; 'tdsim run' shows a setting's estimates.")
    if options.json:
        print_json({"results": _as_json(result)})
    else:
        _print_readably(result)


def _settings(result: Sweep) -> list[dict[str, object]]:
    """The values of what can be swept, for each learner in turn."""
    return [
        {name: learner.get(name) for name in _KEYWORDS if name in learner.parameters}
        for row in result.learners
        for learner in row
    ]


def _as_json(result: Sweep) -> list[dict[str, object]]:
    scores = zip(_settings(result), result.rms_error.flat, result.diverged_runs.flat, strict=True)
    results = [
        {"alpha": None, **setting, "rms_error": error, "diverged_runs": int(lost)}
        for setting, error, lost in scores
    ]
    if isinstance(result, ControlSweep):
        for each, mean in zip(results, result.returns.flat, strict=True):
            each["return"] = mean
    return results


def _print_readably(result: Sweep) -> None:
    settings, diverged = _settings(result), result.diverged_runs.ravel()
    names = [*reversed(settings[0])]
    columns = {name: [str(each[name]).removesuffix(".0") for each in settings] for name in names}
    errors = [*map(cell, result.rms_error.flat, np.where(diverged, "diverged", "none"))]
    if isinstance(result, ControlSweep):
        columns["return"] = scores = [*map(cell, result.returns.flat)]
        columns["standard error"] = [cell(each, "-") for each in result.returns_standard_error.flat]
        columns["RMS error"] = errors
        heading, best = "Greatest return", np.fmax.reduce(result.returns, axis=None)
    else:
        if not result.why_no_error:
            columns["RMS error"] = errors
            columns["standard error"] = [cell(each, "-") for each in result.standard_error.flat]
        scores, heading, best = errors, "Least error", np.fmin.reduce(result.rms_error, axis=None)
    columns["diverged runs"] = [f"{count:,}" for count in diverged]
    print_table([[*columns], *zip(*columns.values(), strict=True)], numbers_from=len(names))
    if np.isfinite(best) and len({*scores}) > 1:
        print(f"\n{heading}: {cell(best)}, at {', '.join(map(result.best.phrase, names))}")
