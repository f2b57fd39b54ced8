"""Compare your own function with the method that it means to be."""

import argparse
import sys
from dataclasses import asdict, replace
from pathlib import Path

from tdsim.api.arguments import episodes_for, gamma_for
from tdsim.cli import options as shared
from tdsim.cli.output import print_json
from tdsim.engine.own_code.check import check
from tdsim.files.code import SHAPES, read_code, write_template
from tdsim.model.errors import InputError
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import EPISODES, SEED


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.py")
    parser.add_argument("--new", action="store_true", help="first write the template to FILE.py")
    parser.add_argument(
        "--shape",
        choices=SHAPES,
        help="that of the --new template: learn from an episode (default), make one update, "
        "or train in a whole loop",
    )
    shared.add_environment(parser, or_data=True, required=False)
    shared.add_learner(parser)
    shared.add_parameter(parser, EPISODES, "100, or all the data")
    shared.add_parameter(parser, SEED)
    shared.add_json(parser)


def execute(options: argparse.Namespace) -> int:
    """The exit status is 1 if they differ."""
    learner = Learner.from_options(shared.learner_options(options))
    if options.shape and not options.new:
        raise InputError("--shape goes with --new; a function's name tells its shape")
    if learner.features:
        raise InputError("your own code keeps a table, so it cannot be checked with --features")
    task = learner.method.task
    options.env = options.env or ("cliff" if task == CONTROL else "random-walk")
    environment = shared.chosen_environment(options)
    gamma = gamma_for(environment, options.gamma)
    episodes = episodes_for(environment, options.episodes, EPISODES)
    seed = SEED.check(SEED.default if options.seed is None else options.seed)
    if options.new:
        if options.file.exists():
            raise InputError(f"{options.file} exists already; --new would overwrite it")
        write_template(options.file, options.shape or SHAPES[0], task)
        print(f"Wrote the template to {options.file}.", file=sys.stderr)
    learner = replace(learner, code=read_code(options.file))
    verdict = check(learner, environment, gamma, seed, episodes, quiet=False)
    if verdict.problem and not (verdict.in_run or verdict.example):
        raise InputError(verdict.problem)
    if options.json:
        found = {"agrees": verdict.agrees, "backwards": verdict.backwards}
        differences = {name: asdict(verdict)[name] for name in ("in_run", "example")}
        print_json({**found, **differences, "mistake": verdict.mistake or None})
    else:
        print("\n".join(verdict.sentences()))
    return int(not verdict.agrees)
