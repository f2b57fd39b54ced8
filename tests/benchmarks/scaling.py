"""What ten times the episodes, runs or steps cost in `tdsim.run`."""

from functools import partial

import numpy as np

import tdsim
from tests.benchmarks.report import Report, milliseconds

RUNS = {  # environment, its length, learner, episodes and runs
    "episodes": [
        ("random-walk-19", 19, tdsim.Learner("td-lambda"), k, 10) for k in (1_000, 10_000)
    ],
    "runs": [("random-walk-19", 19, tdsim.Learner("td-lambda"), 100, k) for k in (100, 1_000)],
    "steps an episode": [
        ("random-walk", k, tdsim.Learner("td-lambda"), 100, 10) for k in (59, 189)
    ],
    "episodes of batch TD": [
        ("random-walk", 5, tdsim.Learner(updates="batch"), k, 1) for k in (1_000, 10_000)
    ],
}


def scaling(report):
    for what, cases in RUNS.items():
        jobs = []
        for name, length, learner, episodes, runs in cases:
            environment = tdsim.environment(name, length=length)
            jobs.append(partial(tdsim.run, environment, learner, episodes=episodes, runs=runs))
        # In turns, ten small to one large, so that both meet the machine's slow spells alike.
        turns = [[milliseconds(job) for job in [jobs[0]] * 10 + [jobs[1]]] for _ in range(11)]
        small, large = np.mean(np.array(turns)[:, :-1], axis=1), np.array(turns)[:, -1]
        heading = f"tdsim.run, {np.median(small):.0f} ms; ten times the {what} cost"
        report.at_most(heading, np.median(large / small), 10, "×")


if __name__ == "__main__":
    results = Report()
    scaling(results)
    results.finish()
