"""The command line, whole process and all, and the Python interface: usual sizes and ten times."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np

import tdsim
from tests.benchmarks.report import Report, chosen_parts, milliseconds

COMMANDS = (
    "list",
    "solve --env blackjack",
    "solve --env random-walk --set length=2000",
    "run --env random-walk",
    "run --env random-walk-19 --algorithm td-lambda",
    "run --env random-walk-19 --algorithm td-lambda --runs 1000",
    "run --env blackjack --algorithm mc --episodes 500000",
    "sweep --env random-walk-19 --algorithm td-lambda --alpha .1,.2,.4 --lambda 0,.8 --runs 100",
    "check --new {}/mine.py --algorithm td0",
    "render --lesson 1 -o {}/page.png",
)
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


def command_line(report):
    for command in COMMANDS:
        with tempfile.TemporaryDirectory() as cache:
            for which in ("cold", "warm"):
                with tempfile.TemporaryDirectory() as folder:
                    words = [sys.executable, "-m", "tdsim", *command.format(folder).split()]
                    environment = os.environ | {"TDSIM_CACHE_DIR": cache}
                    run = partial(
                        subprocess.run, words, env=environment, check=True, capture_output=True
                    )
                    report.note(
                        f"{which}: tdsim {command.replace('{}/', '')}"[:68], milliseconds(run)
                    )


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
    for part in chosen_parts(command_line, scaling):
        part(results)
    results.finish()
