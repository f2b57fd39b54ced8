"""Learn from episodes, and print the estimates and their error."""

import argparse

from tdsim import api
from tdsim.cli import options as shared
from tdsim.cli.output import action_columns, by_state, cells, policy_column, print_json, print_table
from tdsim.cli.saved_scene import chosen_scene, learner_of
from tdsim.engine.study.results import ControlRun
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.left_out import states_left_out


def configure(parser: argparse.ArgumentParser) -> None:
    shared.add_environment(parser, or_data=True, or_scene=True)
    parser.add_argument("--learner", type=int, help="a scene's learner (default: the chosen one)")
    shared.add_learner(parser)
    shared.add_runs(parser)
    parser.add_argument(
        "--save-episodes",
        metavar="FILE",
        help="write the first run's episodes as a table that --data reads",
    )
    shared.add_json(parser)


def execute(options: argparse.Namespace) -> None:
    if scene := chosen_scene(options):
        environment, learner = scene.environment, learner_of(scene, options)
    elif options.learner is not None:
        raise InputError("--learner picks one of a saved scene's; otherwise use --algorithm")
    else:
        learner = Learner.from_options(shared.learner_options(options))
        environment = shared.chosen_environment(options)
        learner = shared.with_suggested_alpha(options, environment, learner)
    # A table gives only the first error and the last, and batch methods solve anew for each.
    at = None if options.json else [0]
    result = api.run(environment, learner, at=at, **shared.run_options(options))
    if result.diverged_runs:
        options.notes.append(_divergence(result))
    shared.note_missing_numbers(options, result)
    if options.save_episodes is not None:
        first_run = shared.given_options(options, "gamma", "episodes", "seed")
        api.save_episodes(options.save_episodes, environment, learner, **first_run)
    if options.json:
        print_json(_as_json(result))
    else:
        _print_readably(result, set(states_left_out(environment, learner)))


def _divergence(result: api.Run) -> str:
    when = f"at episode {result.first_divergence:,}"
    if result.diverged_runs == 1:
        return f"A run diverged {when}."
    return f"{result.diverged_runs:,} runs diverged, the first {when}."


def _as_json(result: api.Run) -> dict[str, object]:
    content: dict[str, object] = {
        "values": by_state(result.states, result.values),
        "true_values": by_state(result.states, result.true_values),
        "rms_error": result.rms_error,
    }
    if result.weights is not None:
        content["weights"] = result.weights
    if isinstance(result, ControlRun):
        for name in ("action_values", "policy", "returns", "steps", "cut_offs"):
            content[name] = getattr(result, name)
    return content


def _print_readably(result: api.Run, left_out: set[str]) -> None:
    estimates = (
        "left out" if state in left_out else text
        for state, text in zip(result.states, cells(result.values), strict=True)
    )
    columns = [["state", *result.states], ["estimate", *estimates]]
    if result.true_values is not None:
        heading = "optimal value" if isinstance(result, ControlRun) else "true value"
        columns.append([heading, *cells(result.true_values, "none")])
    if isinstance(result, ControlRun):
        missing = "diverged" if result.diverged_runs else "none"
        columns += action_columns(result.action_values, missing)
        columns.append(policy_column("greedy", result.policy))
    print_table(zip(*columns, strict=True))
    if isinstance(result, ControlRun) and len(result.returns) and not result.diverged_runs:
        [earned], steps = cells(result.returns.mean(keepdims=True)), result.steps.mean()
        print(f"\nAn episode, on average: return {earned} in {steps:,.1f} steps")
    if not result.diverged_runs and (errors := result.rms_error) is not None:
        assert result.scene
        (first, last), episodes = cells(errors[[0, -1]]), result.scene.position.episodes
        kind = "RMS error" + ", weighted by visits" * result.weighted_error
        print(f"\n{kind}: {first} at first, {last} after episode {episodes:,}")
