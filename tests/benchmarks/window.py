"""Slider, playback and stall budgets: xvfb-run -s '-screen 0 1920x1080x24' python -m …"""

from functools import partial
from itertools import product

from PySide6.QtWidgets import QComboBox, QSlider

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in
from tdsim.ui.workbench.player import SPEEDS
from tests.benchmarks.live import StallWatch, drag_times, live_window, playback_times
from tests.benchmarks.report import Report, chosen_parts, p95


def sliders(app, report):
    for name in ("random-walk", "random-walk-19"):
        for slider in ("Learner 1 alpha", "Learner 1 lambda", "Learner 2 alpha", "gamma"):
            app.show(Scene.of(built_in(name)).at(100))
            last = app.find(slider, QSlider).maximum()
            times = drag_times(app, slider, range(last + 1))  # each value is new to every cache
            report.at_most(f"{name}: drag {slider}, p95", p95(times), 33)


def playback(app, report):
    for name in RECIPES:
        worst = 0
        for presenting, speed in product((True, False), (SPEEDS[4], SPEEDS[7], SPEEDS[8])):
            app.window.look.style_for_presenting(presenting)
            app.show(Scene.of(built_in(name)))
            worst = max(worst, p95(playback_times(app, speed.label)))
        report.at_most(f"{name}: playback frame, worst speed and look, p95", worst, 16.7)


def stalls(app, report):
    app.show(Scene.of(built_in("random-walk")))
    watch, window = StallWatch(), app.window
    menu = app.find("Environment", QComboBox)
    changes = [watch.during(partial(menu.setCurrentIndex, i)) for i in range(len(RECIPES))[::-1]]
    report.at_most("longest stall: changing environment", max(changes), 50)
    for what, action in {
        "+100": app.find("+100").click,
        "new experience": app.find("New experience").click,
        "adding a learner": app.find("Add learner").click,
        "undo": app.bench.undo,
        "starting to present": partial(window.look.style_for_presenting, True),
        "leaving off": partial(window.look.style_for_presenting, False),
        "changing theme": window.look.toggle_dark,
    }.items():
        report.at_most(f"longest stall: {what}", watch.during(action), 50)


if __name__ == "__main__":
    results = Report()
    making = partial(results.at_most, "longest stall: making the other tabs", budget=50)
    with live_window(report_making=making) as driver:
        for part in chosen_parts(sliders, playback, stalls):
            results.pace()
            part(driver, results)
    results.finish()
