"""List the environments, algorithms, lessons and lectures."""

import argparse

from tdsim.cli.options import add_json
from tdsim.cli.output import print_json, print_table
from tdsim.files.course import course, lectures
from tdsim.model.environments import ALL_RECIPES
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.model.parameters import Parameter


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    if options.json:
        print_json(
            {
                "environments": [*ALL_RECIPES],
                "algorithms": [*ALL_ALGORITHMS],
                "lessons": [each.name for each in course()],
                "lectures": [each.name for each in lectures()],
            }
        )
        return
    rows = [("Environments", "", "--set")]
    rows += [(f"  {r.name}", r.title, _names(r.parameters)) for r in ALL_RECIPES.values()]
    rows += [("", "", ""), ("Algorithms", "", "options")]
    rows += [(f"  {a.name}", a.title, _names(a.parameters)) for a in ALL_ALGORITHMS.values()]
    rows += [("", "", ""), ("Lessons", "", "")]
    rows += [(f"  {each.name}", f"{each.number}. {each.title}", "") for each in course()]
    rows += [("", "", ""), ("Lectures", "", "")]
    rows += [(f"  {each.name}", f"{each.title}, {each.pages} slides", "") for each in lectures()]
    print_table(rows, numbers_from=3)


def _names(parameters: tuple[Parameter, ...]) -> str:
    return ", ".join(parameter.name for parameter in parameters)
