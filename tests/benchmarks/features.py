"""Figure 9.2's sweep beside rlax: python -m tests.benchmarks.features

It needs the `peer` dependency group. Neither side draws episodes while it is timed.
"""

import numpy as np

import tdsim
from tdsim.engine.replay.recorder import record
from tdsim.model.documents.presets import beyond_table_presets
from tests.benchmarks.features_peer import layouts
from tests.benchmarks.report import Report, milliseconds
from tests.benchmarks.sweep import processor_milliseconds

GROUPS, REPEATS = 20, 7


def beside_the_peer(report, repeats=REPEATS):
    study = beyond_table_presets()["figure-9.2"].study
    walk, [series] = study.environment, study.series
    size = {"episodes": study.episodes, "runs": study.runs, "error": study.error}

    def ours():
        return tdsim.sweep(walk, series.learner, alpha=series.alphas, n=series.lookaheads, **size)

    tapes = (record(walk, 0, run, study.episodes) for run in range(study.runs))
    runs = [[tape.episode(k) for k in range(study.episodes)] for tape in tapes]
    peers = layouts(runs, series.alphas, series.lookaheads, tdsim.true_values(walk), GROUPS)
    answer = ours().rms_error
    for peer in peers.values():
        np.testing.assert_allclose(peer(), answer, rtol=0, atol=1e-9)

    # In turns, so that a busy moment on the machine falls on all alike.
    rounds = [[milliseconds(work) for work in (ours, *peers.values())] for _ in range(repeats)]
    own, *others = np.median(rounds, axis=0)
    report.note(f"n-step TD, {len(study.learners)} settings × {study.runs} runs", own)
    for name, taken in zip(peers, others, strict=True):
        report.note(f"rlax: {name}", taken)
    work = [processor_milliseconds(each) for each in (ours, *peers.values())]
    report.note("against the quickest rlax, in processor time", min(work[1:]) / work[0], "×")
    report.at_least("against the quickest rlax", min(others) / own, 2)


if __name__ == "__main__":
    results = Report()
    beside_the_peer(results)
    results.finish()
