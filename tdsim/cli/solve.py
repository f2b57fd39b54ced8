"""Print an environment's true values, or the optimal ones."""

import argparse

from tdsim import api
from tdsim.api.arguments import gamma_for
from tdsim.cli import options as shared
from tdsim.cli.output import action_columns, by_state, cells, policy_column, print_json, print_table
from tdsim.cli.saved_scene import chosen_scene
from tdsim.model.errors import InputError
from tdsim.model.exact.truth import behaviour_values
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.parameters import LAMBDA


def configure(parser: argparse.ArgumentParser) -> None:
    shared.add_environment(parser, or_data=False, or_scene=True)
    parser.add_argument("--seed", help="seed of a random Gymnasium map (default: 0)")
    parser.add_argument(
        "--optimal", action="store_true", help="those of the best policy, and its actions"
    )
    shared.add_features(parser)
    shared.add_parameter(parser, LAMBDA, "0; for TD's fixed point")
    shared.add_json(parser)


def execute(options: argparse.Namespace) -> None:
    scene = chosen_scene(options)
    environment = scene.environment if scene else shared.chosen_environment(options)
    gamma = gamma_for(environment, options.gamma)
    optimal = options.optimal or bool(scene and scene.task == CONTROL)
    values = api.true_values(environment, gamma, optimal=optimal)
    if environment.phase_of(environment.phase_length):
        options.notes.append(
            f"These hold until episode {environment.phase_length:,}, and then the process changes."
        )
    content: dict[str, object] = {"true_values": by_state(environment.states, values)}
    heading = "optimal value" if optimal else "true value"
    columns = [["state", *environment.states], [heading, *cells(values, "none")]]
    if not optimal and (followed := behaviour_values(environment, gamma)) is not None:
        content["behaviour_values"] = by_state(environment.states, followed)
        columns.append(["behaviour's", *cells(followed, "none")])
    lam = getattr(options, LAMBDA.name)
    if options.features or lam or (environment.initial_weights and not optimal):
        if optimal:
            raise InputError("features are fitted to a policy's values, so not with --optimal")
        fits = api.fits(environment, options.features, gamma=gamma, lam=lam or 0)
        for key, title, numbers in (
            ("best_fit", "best fit", fits.best_fit),
            ("td_fixed_point", "TD fixed point", fits.td_fixed_point),
            ("visit_shares", "share of visits", fits.visit_shares),
        ):
            content[key] = by_state(environment.states, numbers)
            columns.append([title, *cells(numbers, "none")])
        options.notes.append(
            f"RMS error, weighted by visits: {fits.best_fit_error:.4g} for the best fit, "
            f"{fits.td_fixed_point_error:.4g} for TD's fixed point."
        )
    if environment.actions:
        action_values = api.action_values(environment, gamma, optimal=optimal)
        content["action_values"] = action_values
        columns += action_columns(action_values, "none")
    if optimal:
        content["policy"] = policy = api.optimal_policy(environment, gamma)
        columns.append(policy_column("best", policy))
    if options.json:
        print_json(content)
    else:
        print_table(zip(*columns, strict=True))
