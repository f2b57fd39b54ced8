"""Sweeps beside rlax, and the Study tab: xvfb-run -s '-screen 0 1920x1080x24' python -m …

It needs the `peer` dependency group.
"""

import time
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

import tdsim
from tdsim.engine.replay.recorder import record
from tdsim.model.documents.presets import LAMBDAS, PRESETS
from tests.benchmarks.live import StallWatch, idle, live_window, until_painted
from tests.benchmarks.report import Report, milliseconds

ALPHAS = np.linspace(0, 1, 11).round(1).tolist()
RUNS, EPISODES, REPEATS = 100, 10, 9


def beside_the_peer(report):
    from tests.benchmarks.sweep_peer import layouts

    walk, learner = tdsim.environment("random-walk-19"), tdsim.Learner("td-lambda")
    ours = partial(
        tdsim.sweep, walk, learner, alpha=ALPHAS, lam=LAMBDAS, episodes=EPISODES, runs=RUNS
    )
    tapes = [record(walk, 0, run, EPISODES) for run in range(RUNS)]
    runs = [[tape.episode(k) for k in range(EPISODES)] for tape in tapes]
    peers = layouts(runs, ALPHAS, LAMBDAS, 1, tdsim.true_values(walk))

    answer = ours()
    sound = answer.diverged_runs == 0
    assert sound.sum() > 40
    for peer in peers.values():
        errors = peer()
        np.testing.assert_allclose(errors[sound], answer.rms_error[sound], rtol=1e-9)
        assert not (errors[~sound] < 10).any()

    # In turns, so that a busy moment on the machine falls on all alike.
    rounds = []
    for seed in range(1, REPEATS + 1):
        drawing = milliseconds(partial(ours, seed=seed))
        ours()  # a small sweep's episodes are kept, so now it has them ready-made, as rlax does
        rounds.append([drawing, *(milliseconds(work) for work in (ours, *peers.values()))])
    drawing, own, *others = np.median(rounds, axis=0)
    report.note(f"TD(λ), {sound.size} settings × {RUNS} runs, on ready-made episodes", own)
    report.note("  and when it must draw them first", drawing)
    for name, taken in zip(peers, others, strict=True):
        report.note(f"rlax: {name}", taken)
    work = [processor_milliseconds(each) for each in (ours, *peers.values())]
    report.note("against the quickest rlax, in processor time", min(work[1:]) / work[0], "×")
    report.note("against the quickest rlax, with only our side drawing", min(others) / drawing, "×")
    report.at_least("against the quickest rlax", min(others) / own, 4)


def processor_milliseconds(work):
    started = time.process_time()
    for _ in range(3):
        work()
    return (time.process_time() - started) * 1e3 / 3


def presets(app, report):
    page = app.window.study

    def show(study):
        page.show_study(study)
        page.finish()

    for preset in PRESETS.values():
        studies = [replace(preset.study, seed=seed) for seed in range(1, 7)]  # none is remembered
        times = [until_painted(app, partial(show, study)) for study in studies]
        report.note(f"{preset.title}: computed and painted", median(times[1:]))


def long_study(app, report):
    page, watch = app.window.study, StallWatch()
    for name, figure in (
        ("figure-12.6", "against-alpha"),
        ("figure-12.8", "heat-map"),
        ("example-6.2", "bias-variance"),
    ):
        study = replace(PRESETS[name].study, runs=10_000, figure=figure)
        started = time.perf_counter()
        stalls = [watch.during(partial(page.show_study, study))]
        while page.runner.busy:
            stalls.append(watch.during(lambda: None))
        report.note(f"{name}, {figure}, 10,000 runs", time.perf_counter() - started, "s")
        report.stall("that study", max(stalls))

    page.show_study(replace(PRESETS["figure-12.6"].study, runs=10_000, seed=1))
    idle(0.5)
    assert page.runner.busy
    cancel = app.find("Cancel")

    def cancel_and_join():
        cancel.click()
        page.runner.worker.close()

    report.at_most("Cancel, until every thread has stopped", milliseconds(cancel_and_join), 1000)


if __name__ == "__main__":
    results = Report()
    with live_window() as driver:
        driver.window.show_tab("Study")
        presets(driver, results)
        long_study(driver, results)
    beside_the_peer(results)
    results.finish()
