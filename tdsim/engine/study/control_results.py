"""Runs control learners for the Python interface."""

from collections.abc import Sequence
from functools import partial, reduce
from operator import add

import numpy as np

from tdsim.engine.control.planner import player_for
from tdsim.engine.control.runs import blocks_of, summary_of
from tdsim.engine.parallel import in_order
from tdsim.engine.replay.runs import expect_work
from tdsim.engine.study.control_experiment import ControlExperiment
from tdsim.engine.study.experiment import Experiment, Report
from tdsim.engine.study.results import ActionValues, ControlCurves, ControlRun, ControlSweep
from tdsim.model.arrays import Flags, Floats, Ints
from tdsim.model.documents.measures import ERROR, FALSE_STARTS, OPTIMAL, RETURN, STEPS
from tdsim.model.documents.study import VALUES, WEIGHTS
from tdsim.model.exact.optimal import optimum_if_any, why_no_optimum
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.left_out import why_cut_off
from tdsim.model.processes.environment import Environment


def control_run(
    environment: Environment, gamma: float, learner: Learner, milestones: Ints, runs: int, seed: int
) -> ControlRun:
    player, episodes = player_for(environment, gamma, learner, seed), int(milestones[-1])
    expect_work(player.least_work(runs, episodes), player)
    play = partial(summary_of, player, milestones, (ERROR, OPTIMAL, RETURN, STEPS))
    summary = reduce(add, in_order(play, blocks_of(player, runs, episodes)))
    means = {name: each.mean for name, each in summary.statistics.items()}
    optimum, Q = optimum_if_any(environment, gamma), means[VALUES]
    return ControlRun(
        environment.states,
        player.actions.largest(Q),
        None if optimum is None else optimum.values.copy(),
        None if optimum is None else means[ERROR],
        summary.diverged_runs,
        summary.first_divergence,
        why_no_optimum(environment, gamma),
        why_cut_off(environment, learner, summary.cut_offs, runs * episodes),
        named_values(environment, Q),
        named_actions(environment, player.actions.best(Q)),
        means[RETURN][1:],
        means[STEPS][1:],
        None if optimum is None else means[OPTIMAL],
        summary.cut_offs,
        weights=means.get(WEIGHTS),
    )


def control_curves(plan: Experiment, threads: int | None, progress: Report | None) -> ControlCurves:
    names = ERROR, OPTIMAL, RETURN, STEPS, FALSE_STARTS
    scores = ControlExperiment(**vars(plan), names=names).finish(threads, progress)
    errors, *others = (scores.errors.mean[place :: len(names)] for place in range(len(names)))
    shares, returns, steps, false_starts = others
    return ControlCurves(
        tuple(plan.learners),
        plan.measures.milestones,
        errors,
        scores.errors.standard_error[:: len(names)],
        shares,
        returns,
        steps,
        false_starts,
        scores.diverged_runs[:: len(names)],
    )


def control_sweep(
    plan: Experiment,
    grid: Sequence[tuple[Learner, ...]],
    threads: int | None,
    progress: Report | None,
) -> ControlSweep:
    experiment = ControlExperiment(**vars(plan), names=(ERROR, RETURN))
    scores, shape = experiment.finish(threads, progress), (len(grid), len(grid[0]), 2)
    means = scores.overall.mean.reshape(shape)
    spreads = scores.overall.standard_error.reshape(shape)
    episodes = len(plan.learners) * plan.runs * plan.measures.episodes
    return ControlSweep(
        tuple(grid),
        means[..., 0],
        spreads[..., 0],
        scores.diverged_runs.reshape(shape)[..., 0],
        experiment.why_no_error,
        why_cut_off(plan.environment, grid[0][0], scores.cut_offs, episodes),
        means[..., 1],
        spreads[..., 1],
    )


def named_values(environment: Environment, action_values: Floats) -> ActionValues:
    actions, numbers = environment.require_actions("an action value"), action_values.tolist()
    return {
        name: {actions.names[pair]: numbers[pair] for pair in actions.pairs_of(state)}
        for state, name in enumerate(environment.states)
    }


def named_actions(environment: Environment, chosen: Flags) -> dict[str, list[str]]:
    by_state = named_values(environment, chosen.astype(np.float64)).items()
    return {state: [action for action in own if own[action]] for state, own in by_state}
