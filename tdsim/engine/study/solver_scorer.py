"""Scores a learner whose values are solved for. Here the runs of a block go side by side."""

import numpy as np

from tdsim.engine.replay.runs import Block
from tdsim.engine.replay.solvers import Solver
from tdsim.engine.statistics import RunStatistics
from tdsim.engine.study.scores import Measures, Scores
from tdsim.model.stopping import check_stop


def score_solver(solver: Solver, measures: Measures, of_weights: bool, block: Block) -> Scores:
    episodes, milestones, states = measures
    place_of = {episode: place for place, episode in enumerate(milestones.tolist())}
    total = np.zeros((block.runs, 1))
    errors = np.zeros((block.runs, 1, len(milestones)))
    means, squares = np.zeros((2, 1, len(milestones), states))
    by_episode = solver.of_runs(block.tape, block.runs, np.arange(episodes + 1))
    for done, values in enumerate(by_episode):
        check_stop()
        error = solver.error(values, done)
        if done:
            total[:, 0] += error
        if (place := place_of.get(done)) is not None:
            errors[:, 0, place] = error
            if states:
                kept = values if of_weights else solver.values_of(values)
                statistics = RunStatistics.of(kept)
                means[0, place], squares[0, place] = statistics.mean, statistics.squares
    return Scores(
        RunStatistics.of(total / episodes),
        RunStatistics.of(errors),
        RunStatistics(block.runs, means, squares),
        np.zeros(1, np.int64),
    )
