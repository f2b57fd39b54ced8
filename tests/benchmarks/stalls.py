"""The longest that the window freezes, on usual actions and on inputs far from the usual."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSlider

from tdsim import api
from tdsim.files.course import course
from tdsim.files.saved.documents import open_lesson
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.learning.learner import Learner
from tests.benchmarks.live import StallWatch, drag_times, idle, live_window, until_painted
from tests.benchmarks.report import Report, chosen_parts, p95

FOUR = dict(enumerate(map(Learner, ("td-lambda", "mc", "n-step", "true-online")), start=1))


def walk(length, episodes, **changes):
    scene = Scene.of(built_in("random-walk-19", {"length": length}))
    return replace(scene.at(episodes), horizon=episodes, **changes)


def unusual_scenes():
    return {
        "19 states, 1,000 episodes": walk(19, 1_000),
        "19 states, 4 learners": walk(19, 100, learners=FOUR),
        "19 states, λ = 0.01": walk(19, 100, learners={1: Learner("td-lambda", 0.1, 0.01)}),
        "19 states, λ = 0.999": walk(19, 100, learners={1: Learner("td-lambda", 0.002, 0.999)}),
        "61 states, 1,000-step episodes": walk(61, 100),
        "191 states, 10,000-step episodes": walk(191, 100),
        "2,000 states, million-step episodes": walk(2_000, 2),
        "Taxi": replace(Scene.of(api.environment("gym:Taxi-v4")).at(100)),
        "Blackjack, batch TD": replace(
            Scene.of(built_in("blackjack")).at(10_000), learners={1: Learner(updates="batch")}
        ),
    }


def unusual(app, report):
    for name, scene in unusual_scenes().items():
        watch = StallWatch()
        stall = watch.during(partial(app.bench.store.edit, scene), 1.0)
        app.rest()
        slider = "Learner 1 alpha" if app.all("Learner 1 alpha", QSlider) else "gamma"
        report.note(f"{name}: slider, p95", p95(drag_times(app, slider, range(20, 0, -1))))
        report.stall(f"opening {name}", stall)


def actions(app, report):
    app.show(Scene.of(built_in("random-walk")))
    watch, window = StallWatch(), app.window
    scenes = [Scene.of(built_in(name)) for name in RECIPES][::-1]
    changes = [watch.during(partial(app.bench.store.edit, scene), 0.5) for scene in scenes]
    report.stall("changing environment", max(changes))
    for what, action in {
        "+100": app.find("+100").click,
        "new experience": app.find("New experience").click,
        "adding a learner": app.find("Add learner").click,
        "undo": app.bench.store.undo,
        "starting to present": partial(window.look.style_for_presenting, True),
        "leaving off": partial(window.look.style_for_presenting, False),
        "changing theme": window.look.toggle_dark,
    }.items():
        report.stall(what, watch.during(action))


def wait_for_page(reader):
    """Until its text and its scene are ready. What is still hidden may come later."""
    reader._preparing.wait(None)
    (reader.pictures.settle if reader.store.scene.means_hidden else reader.pictures.finish)()
    reader.stage.finish()


def lessons(app, report):
    turns, watch, stalls = [], StallWatch(), []
    stalls.append(watch.during(partial(app.window.show_tab, "Lessons"), 1.0))
    for listing in course():
        lesson = open_lesson(listing.path)
        stalls.append(watch.during(partial(app.window.lessons.read, lesson, 0), 1.0))
        reader = app.window.reader
        for page in range(1, len(lesson.pages)):
            turns.append(
                until_painted(app, partial(reader.turn_to, page), partial(wait_for_page, reader))
            )
            idle(1.0)  # the least that anyone takes to read a page
    report.note(f"slowest of {len(turns)} page turns", max(turns))
    report.stall("opening the lessons, or one of them", max(stalls))
    app.window.show_tab("Explore")


def saving(app, report):
    app.show(Scene.of(built_in("random-walk")).at(50))
    window, watch = app.window, StallWatch()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.tdsim"
        for what, action in {
            "saving": partial(window.documents._write, app.scene, path),
            "opening": partial(window.documents.open, path),
            "opening Study": partial(window.show_tab, "Study"),
            "going back to Explore": partial(window.show_tab, "Explore"),
            "opening an editor": lambda: window.explore.sidebar.bring("process"),
            "copying the window": partial(window.exporter.copy, window),
        }.items():
            report.stall(what, watch.during(action, 1.0))


if __name__ == "__main__":
    results = Report()
    with live_window() as driver:
        for part in chosen_parts(unusual, lessons, saving, actions):
            part(driver, results)
    results.finish()
