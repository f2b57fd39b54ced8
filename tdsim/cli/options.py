"""Options that several commands share."""

import argparse
from typing import Any

from tdsim import api
from tdsim.engine.study.results import Sweep
from tdsim.files.gym import has_random_map
from tdsim.files.tables.features import features_in
from tdsim.model.errors import InputError
from tdsim.model.features.basis import has_features
from tdsim.model.features.choice import ALLOWED
from tdsim.model.learners import ALGORITHM, ALL_ALGORITHMS
from tdsim.model.learning.importance import CORRECTIONS, NONE
from tdsim.model.learning.learner import CORRECTION, FEATURES, Learner
from tdsim.model.parameters import ALPHA, EPISODES, GAMMA, INITIAL, RUNS, SEED, WEIGHTING, Parameter
from tdsim.model.processes.environment import Environment

# Where algorithms differ in what they allow, the first to use a parameter describes it.
LEARNER_PARAMETERS: dict[str, Parameter] = {}
for _algorithm in ALL_ALGORITHMS.values():
    for _parameter in _algorithm.parameters:
        LEARNER_PARAMETERS.setdefault(_parameter.name, _parameter)


def add_parameter(
    parser: argparse.ArgumentParser,
    parameter: Parameter,
    default: object = None,
    *,
    several: bool = False,
) -> None:
    """An option that stays None if it is not given, and is checked by whoever uses it."""
    shown = parameter.default if default is None else default
    allowed = f"a list such as a,b,c or a,b,...,z, each {parameter.allowed}" if several else None
    parser.add_argument(
        f"--{parameter.name}",
        help=f"{parameter.meaning}: {allowed or parameter.allowed} (default: {shown})",
    )


def add_environment(
    parser: argparse.ArgumentParser, *, or_data: bool, or_scene: bool = False, required: bool = True
) -> None:
    source = parser.add_mutually_exclusive_group(required=required)
    if or_scene:
        source.add_argument(
            "scene", nargs="?", metavar="SCENE", help="a saved scene; options change its settings"
        )
    source.add_argument(
        "--env", help="a name from 'tdsim list', a file with a process's table, or gym:ID"
    )
    if or_data:
        source.add_argument(
            "--data",
            metavar="FILE",
            help="episodes, one to a line (A,0,B,1) or as a table (episode,state,reward)",
        )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="one of the environment's own parameters; start, policy=FILE or "
        "behaviour=uniform|FILE|a blend from 0 to 1; "
        "for an ambiguous file, how to read it",
    )
    add_parameter(parser, GAMMA, "the environment's")


def add_learner(parser: argparse.ArgumentParser, lists: tuple[str, ...] = ()) -> None:
    add_parameter(parser, ALGORITHM, Learner.algorithm)
    for parameter in LEARNER_PARAMETERS.values():
        default = "the environment's" if parameter is INITIAL else None
        add_parameter(parser, parameter, default, several=parameter.name in lists)
    add_features(parser)
    parser.add_argument(
        f"--{CORRECTION}",
        help=f"for off-policy episodes: {', '.join(CORRECTIONS)} "
        "(default: weighted, or for td-lambda per-decision)",
    )


def add_features(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(f"--{FEATURES}", help=f"{ALLOWED} (default: a table, or for baird its own)")


def add_runs(parser: argparse.ArgumentParser) -> None:
    add_parameter(parser, EPISODES, "100, or all the data")
    add_parameter(parser, RUNS)
    add_parameter(parser, SEED)
    add_parameter(parser, WEIGHTING, "weighted with features")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")


def chosen_environment(options: argparse.Namespace) -> Environment:
    settings = {}
    for setting in options.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set needs NAME=VALUE, not {setting!r}")
        settings[name.strip()] = value.strip()
    if (data := getattr(options, "data", None)) is None:
        if options.seed is not None and has_random_map(options.env, settings):
            settings.setdefault("seed", options.seed)
        environment = api.environment(options.env, **settings)
    else:
        environment = api.read_episodes(data, **settings)
    if not environment.name:  # the user's own: say how it was understood
        options.notes.append(f"{environment.title}: {environment.description}")
    return environment


def note_missing_numbers(options: argparse.Namespace, result: api.Run | Sweep) -> None:
    """Say why numbers that one would expect are missing, or did not move."""
    if result.why_left_out:
        options.notes.append(result.why_left_out)
    if result.why_no_error:
        options.notes.append(f"There is no error to measure: {result.why_no_error}.")


def learner_options(options: argparse.Namespace) -> dict[str, Any]:
    given = given_options(options, ALGORITHM.name, *LEARNER_PARAMETERS, FEATURES, CORRECTION)
    return given | ({FEATURES: features_in(given[FEATURES])} if FEATURES in given else {})


def with_suggested_alpha(
    options: argparse.Namespace, environment: Environment, learner: Learner
) -> Learner:
    """Unless α is given, features get the one that they suggest."""
    if learner.correction not in (None, NONE) and not environment.is_off_policy:
        options.notes.append("No behaviour policy is set, so the correction changes nothing.")
    has_alpha = ALPHA.name in learner.parameters
    if options.alpha is None and has_alpha and has_features(environment, learner):
        learner = learner.set(ALPHA.name, api.suggested_alpha(environment, learner))
        options.notes.append(f"α is {learner.alpha:g}, as these features suggest.")
    return learner


def run_options(options: argparse.Namespace) -> dict[str, Any]:
    return given_options(options, GAMMA.name, EPISODES.name, RUNS.name, SEED.name, WEIGHTING.name)


def given_options(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}
