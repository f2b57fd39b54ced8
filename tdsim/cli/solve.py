"""Print an environment's true values, or the optimal ones."""

import argparse

from tdsim import api
from tdsim.cli.options import add_environment, add_json, chosen_environment
from tdsim.cli.output import (
    action_columns,
    by_action,
    by_state,
    cells,
    policy_column,
    print_json,
    print_table,
)
from tdsim.cli.parser import Parser


def configure(parser: Parser) -> None:
    add_environment(parser, or_data=False)
    parser.add_argument("--seed", help="seed of a random Gymnasium map (default: 0)")
    parser.add_argument(
        "--optimal", action="store_true", help="those of the best policy, and its actions"
    )
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    environment, gamma, optimal = chosen_environment(options), options.gamma, options.optimal
    values = api.true_values(environment, gamma, optimal=optimal)
    if environment.phase_of(environment.phase_length):
        options.notes.append(
            f"These hold until episode {environment.phase_length:,}, and then the process changes."
        )
    content: dict[str, object] = {"true_values": by_state(environment.states, values)}
    heading = "optimal value" if optimal else "true value"
    columns = [["state", *environment.states], [heading, *cells(values, "none")]]
    if environment.actions:
        action_values = api.action_values(environment, gamma, optimal=optimal)
        content["action_values"] = by_action(action_values)
        columns += action_columns(action_values, "none")
    if optimal:
        content["policy"] = policy = api.optimal_policy(environment, gamma)
        columns.append(policy_column("best", policy))
    if options.json:
        print_json(content)
    else:
        print_table(zip(*columns, strict=True))
