"""Large files and processes: xvfb-run -s '-screen 0 1920x1080x24' python -m …"""

import tempfile
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTableView

from tdsim.files.environments import load_environment
from tdsim.files.episodes import read_episodes
from tdsim.model.documents.scene import Scene
from tdsim.model.limits import MAX_STATES
from tests.benchmarks.inputs import write_steps
from tests.benchmarks.live import StallWatch, idle, live_window
from tests.benchmarks.report import Report, milliseconds

MILLION = 1_000_000


def write_ring(path):
    outcomes = (
        f"s{s},{to},{chance},{s % 7}\n"
        for s in range(MAX_STATES)
        for to, chance in (
            (f"s{(s + 1) % MAX_STATES}", 0.6),
            (f"s{s * 7 % MAX_STATES}", 0.39),
            ("end", 0.01),
        )
    )
    path.write_text("state,next_state,probability,reward\n" + "".join(outcomes), encoding="utf-8")
    return path


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def reading(small, large, report):
    reads = [partial(read_episodes, path) for path in (small, large)]
    times = [min(milliseconds(read) for _ in range(2)) for read in reads]
    report.note("read a million rows", times[1])
    report.at_most("time for ten times the rows", times[1] / times[0], 12, "×")
    peaks = [peak_megabytes(read) for read in reads]
    report.note("peak memory for a million rows", peaks[1], "MB")
    report.at_most("memory for ten times the rows", peaks[1] / peaks[0], 12, "×")


def opening(app, path, report):
    sidebar, before = app.window.explore.sidebar, app.scene.environment

    def open_and_wait():
        sidebar.open_file(path)
        while app.scene.environment is before:
            idle(0.01)

    times = []
    stall = StallWatch().during(lambda: times.append(milliseconds(open_and_wait)), 1)
    report.note(f"open {path.name} in the window", times[0])
    report.stall(f"opening {path.name}", stall)
    app.rest()


def saving(app, path, report):
    window, watch = app.window, StallWatch()

    def wait_for(work, is_done):
        work()
        while not is_done():
            idle(0.01)

    save = partial(window.documents.save, replace(app.scene, origin=path))
    stall = watch.during(partial(wait_for, save, path.exists))
    report.stall(f"saving {path.name}", stall)
    before, reopen = app.scene.environment, partial(window.documents.open, path)
    stall = watch.during(partial(wait_for, reopen, lambda: app.scene.environment is not before), 1)
    report.stall(f"opening {path.name}", stall)
    app.rest()


def editing(app, report):
    watch = StallWatch()
    stall = watch.during(app.find("Edit the environment").click, 1)
    report.stall("opening the editor on 2,000 states", stall)
    cells = app.find("Outcomes", QTableView).cells
    stalls = [watch.during(partial(cells.write, {(5, 3): str(k)}), 1) for k in range(8)]
    report.stall("editing 2,000 states", max(stalls))
    app.click("Done")


def long_episodes(app, report):
    for name in ("Taxi", "CliffWalking"):
        scene, watch = Scene.of(load_environment(f"gym:{name}", {})), StallWatch()
        stall = watch.during(partial(app.bench.store.edit, scene), 1)
        stall = max(stall, watch.during(app.find("+100").click, 1))
        report.stall(f"{name}, and 100 episodes of it", stall)


if __name__ == "__main__":
    results = Report()
    with tempfile.TemporaryDirectory() as folder:
        log = write_steps(Path(folder, "million.csv"), MILLION)
        reading(write_steps(Path(folder, "tenth.csv"), MILLION // 10), log, results)
        with live_window() as driver:
            opening(driver, log, results)
            saving(driver, log.with_suffix(".tdsim"), results)
            opening(driver, write_ring(Path(folder, "ring.csv")), results)
            editing(driver, results)
            long_episodes(driver, results)
    results.finish()
