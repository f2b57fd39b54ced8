"""The control sweep beside rlax: python -m tests.benchmarks.control

It needs the `peer` dependency group. Both sides draw their own luck, and use all cores.
"""

import numpy as np

import tdsim
from tdsim.engine.study.control_experiment import ControlExperiment
from tdsim.engine.study.scores import Measures
from tdsim.model.documents.measures import STEPS
from tests.benchmarks.control_peer import layouts
from tests.benchmarks.report import Report, milliseconds
from tests.benchmarks.sweep import processor_milliseconds

ALPHAS = np.linspace(0.1, 1, 19).round(2).tolist()
RUNS, EPISODES, EPSILON, REPEATS = 100, 100, 0.1, 7


def beside_the_peer(report, repeats=REPEATS):
    cliff, learner = tdsim.environment("cliff"), tdsim.Learner("q-learning", epsilon=EPSILON)

    def ours():
        return tdsim.sweep(cliff, learner, alpha=ALPHAS, episodes=EPISODES, runs=RUNS)

    answer, measures = ours(), Measures(EPISODES, np.arange(0), 0)
    counting = ControlExperiment(cliff, 1.0, answer.learners[0], measures, RUNS, 0, (STEPS,))
    lengths = counting.finish().overall.mean
    steps = lengths.sum() * RUNS * EPISODES

    # The peer is told how long runs are, so that its scans need no padding.
    peers = layouts(cliff, ALPHAS, EPSILON, RUNS, round(lengths.mean() * EPISODES))
    for peer in peers.values():
        rewards, episodes = peer()
        near = np.abs(lengths - lengths.mean()).argmin()  # there it too has about 100 episodes
        np.testing.assert_allclose(
            rewards[near] / episodes[near], answer.returns[0, near], rtol=0.1
        )

    # In turns, so that a busy moment on the machine falls on all alike.
    rounds = [[milliseconds(work) for work in (ours, *peers.values())] for _ in range(repeats)]
    own, *others = np.median(rounds, axis=0)
    report.note(f"Q-learning, {len(ALPHAS)} α × {RUNS} runs", steps / own / 1e3, "M steps/s")
    for name, taken in zip(peers, others, strict=True):
        report.note(f"rlax: {name}", steps / taken / 1e3, "M steps/s")
    work = [processor_milliseconds(each) for each in (ours, *peers.values())]
    report.note("against the quickest rlax, in processor time", min(work[1:]) / work[0], "×")
    report.at_least("against the quickest rlax", min(others) / own, 1.5)


if __name__ == "__main__":
    results = Report()
    beside_the_peer(results)
    results.finish()
