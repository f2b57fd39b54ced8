"""Print an environment's true values."""

import argparse

from tdsim import api
from tdsim.cli.options import add_environment, add_json, chosen_environment
from tdsim.cli.output import by_state, cells, print_json, print_table
from tdsim.cli.parser import Parser


def configure(parser: Parser) -> None:
    add_environment(parser, or_data=False)
    parser.add_argument("--seed", help="seed of a random Gymnasium map (default: 0)")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    environment = chosen_environment(options)
    values = api.true_values(environment, options.gamma)
    if environment.phase_of(environment.phase_length):
        options.notes.append(
            f"These hold until episode {environment.phase_length:,}, and then the process changes."
        )
    if options.json:
        print_json({"true_values": by_state(environment.states, values)})
    else:
        texts = cells(values, "none")
        print_table([("state", "true value"), *zip(environment.states, texts, strict=True)])
