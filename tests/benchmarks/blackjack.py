"""Time and memory at 500,000 hands: xvfb-run -s '-screen 0 1920x1080x24' python -m …"""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSlider

from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tests.benchmarks.live import drag_times, idle, live_window, until_painted
from tests.benchmarks.report import Report, megabytes, milliseconds, p95
from tests.gym_blackjack import gymnasium_hands

HANDS = 500_000
FLAT = 5  # megabytes that the allocator may wander by
BLACKJACK = Scene.of(built_in("blackjack"))


def scrub(app, seed, jumps=100):
    stops = random.Random(seed).sample(range(app.find("Timeline", QSlider).maximum()), jumps)
    return drag_times(app, "Timeline", stops)


def first_jump(app, report):
    times = []
    for seed in range(5):  # no hand is dealt yet
        app.show(BLACKJACK.with_seed(seed))
        times.append(until_painted(app, app.find(f"Jump to {HANDS:,} hands").click))
    report.note("first jump to 500,000 hands, dealing them, median", sorted(times)[2])
    report.note("timeline jump there, p95", p95(scrub(app, 0)))


def memory(app, report):
    app.show(BLACKJACK.at(HANDS))
    scrub(app, 1)
    for what, action in {
        "idle for 10 s": partial(idle, 10),
        "over 500 timeline jumps": lambda: [(scrub(app, 2 + i), idle(0.6)) for i in range(5)],
    }.items():
        before = megabytes()
        action()
        report.at_most(f"memory growth {what}", megabytes() - before, FLAT, "MB")
    report.at_most("memory at 500,000 hands, after all of the above", megabytes(), 600, "MB")


def gymnasium_loop():
    values, visits = defaultdict(float), Counter()
    for states, reward in gymnasium_hands(20, HANDS, seed=0):
        for state in states:
            visits[state] += 1
            values[state] += (reward - values[state]) / visits[state]


def dealing(report):
    """Both sides deal every hand afresh, and learn by Monte-Carlo with 1/N."""
    scene = replace(BLACKJACK, learners={1: Learner("mc", "1/N")}).at(HANDS)
    runs = [milliseconds(partial(Simulation().frame, scene.with_seed(seed))) for seed in range(5)]
    ours, theirs = sorted(runs)[2], milliseconds(gymnasium_loop)
    report.note("deal and learn 500,000 hands, median", ours)
    report.note("the same with a Gymnasium loop", theirs)
    report.at_least("deal and learn, against Gymnasium", theirs / ours, 100)


if __name__ == "__main__":
    results = Report()
    with live_window() as driver:
        for part in (first_jump, memory):
            part(driver, results)
    dealing(results)
    results.finish()
