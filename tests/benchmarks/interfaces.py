"""Each feature through each interface, small and large: xvfb-run … python -m … [WORD …]

Only features whose names hold one of the words are timed. Each is first tried on a third input, so
that compiling is left out and no result comes from a cache. A command's time is its whole process.
"""

import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import gymnasium
import pandas as pd
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import tdsim
from tdsim import Learner
from tdsim.files.course import find_lecture
from tdsim.files.saved.documents import open_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Series, Study
from tdsim.model.learning.learner import task_of
from tdsim.ui.app.exporting.pictures import save_picture
from tests.benchmarks import inputs
from tests.benchmarks.live import idle, live_window, until_painted
from tests.benchmarks.report import Report, milliseconds

# A feature is a function of the window, a folder, a size and a seed. It returns the work to be
# timed through each interface that offers it; for the command line, that is the command's words.
INTERFACES = "window", "slider", "command", "python"


def scene_of(environment, learner, episodes, seed, **more):
    scene = Scene.of(environment, seed, task_of([learner])).at(episodes)
    return replace(scene, learners={1: learner}, horizon=episodes, **more)


def learning(name, learner, settings=None, panels=None):
    def feature(app, folder, episodes, seed):
        environment = tdsim.environment(name, **settings or {})
        scene = scene_of(environment, learner, episodes, seed)
        scene = replace(scene, panels=panels or scene.panels)
        save_document(scene, path := folder / "scene.tdsim")
        return {
            "window": partial(app.window.show_document, scene),
            "slider": partial(app.bench.store.edit, replace(scene, gamma=0.93)),
            "command": ["run", path],
            "python": partial(tdsim.run, environment, learner, episodes=episodes, seed=seed),
        }

    return feature


def opening(app, path):
    before = app.scene.environment
    app.window.documents.open(path)
    while app.scene.environment is before:
        idle(0.002)


def episodes_from(name, write, learner):
    def feature(app, folder, rows, seed):
        path = write(folder / name, rows, seed)
        return {
            "window": partial(opening, app, path),
            "command": ["run", "--data", path, "--algorithm", learner.algorithm, "--json"],
            "python": lambda: tdsim.run(tdsim.read_episodes(path), learner),
        }

    return feature


def process_from(write):
    def feature(app, folder, states, seed):
        path = write(folder / "process.csv", states, seed)
        return {
            "window": partial(opening, app, path),
            "slider": lambda: app.bench.store.edit(replace(app.scene, gamma=0.93)),
            "command": ["solve", "--env", path, "--json"],
            "python": lambda: tdsim.true_values(tdsim.environment(path)),
        }

    return feature


def optimum(app, folder, states, seed):
    path = inputs.write_process(folder / "process.csv", states, seed)
    scene = scene_of(tdsim.environment(path), Learner("policy-iteration"), 10, seed)
    return {
        "window": partial(app.window.show_document, scene),
        "slider": partial(app.bench.store.edit, replace(scene, gamma=0.93)),
        "command": ["solve", "--env", path, "--optimal", "--json"],
        "python": lambda: tdsim.optimal_policy(tdsim.environment(path)),
    }


def fits(app, folder, order, seed):
    walk, features = tdsim.environment("random-walk-1000"), f"fourier:{order + seed}"
    scene = scene_of(walk, Learner("td-lambda", 1e-4, 0.6, features=features), 10, seed)
    return {
        "window": partial(app.window.show_document, scene),
        "slider": partial(app.bench.store.edit, replace(scene, gamma=0.93)),
        "command": ["solve", "--env", "random-walk-1000", "--features", features, "--lambda", 0.6],
        "python": partial(tdsim.fits, walk, features, lam=0.7),
    }


def sweeping(name, learner, episodes, alphas):
    def feature(app, folder, runs, seed):
        environment = tdsim.environment(name)
        size = {"episodes": episodes, "runs": runs, "seed": seed}
        study = Study(environment, environment.gamma, (Series(learner, alphas),), **size)
        options = size | {"algorithm": learner.algorithm, "features": learner.features or "table"}
        words = [f"--{option}={value}" for option, value in options.items()]
        return {
            "window": partial(app.window.show_document, study),
            "command": ["sweep", "--env", name, "--alpha", ",".join(map(str, alphas)), *words],
            "python": partial(tdsim.sweep, environment, learner, alpha=alphas, **size),
        }

    return feature


def gymnasium_object(app, folder, side, seed):
    lake = gymnasium.make("FrozenLake-v1", desc=generate_random_map(side, 0.95, seed))
    return {"python": lambda: tdsim.run(tdsim.environment(lake), Learner()).by_number}


def data_frame(app, folder, rows, seed):
    table = inputs.steps(rows, seed)
    return {"python": lambda: tdsim.run(tdsim.environment(table), Learner()).to_frame()}


def sampling(app, folder, episodes, seed):
    words = ["run", "--env", "blackjack", "--episodes", episodes, "--seed", seed]
    return {
        "command": [*words, "--save-episodes", folder / "hands.csv"],
        "python": partial(tdsim.sample_episodes, tdsim.environment("blackjack"), episodes),
    }


def checking(shape, algorithm):
    def feature(app, folder, episodes, seed):
        words = ["--shape", shape, "--algorithm", algorithm, "--episodes", episodes]
        return {"command": ["check", "--new", folder / "mine.py", *words]}

    return feature


def homework(app, folder, students, seed):
    ids = inputs.write_class(folder / "ids.csv", students, seed)
    return {"command": ["homework", ids, "--calculations", "td0,n-step,traces", "-o", folder / "1"]}


def marking(app, folder, students, seed):
    command(homework(app, folder, students, seed)["command"])
    answers = pd.read_csv(path := folder / "1" / "answers.csv", index_col=0)
    answers.fillna(0.5).to_csv(path)
    return {"command": ["mark", path, "-o", folder / "marks.csv"]}


def figure(app, folder, episodes, seed):
    scene = scene_of(tdsim.environment("random-walk-19"), Learner(), episodes, seed)
    save_document(scene, path := folder / "scene.tdsim")
    app.show(scene)
    return {
        "window": partial(save_picture, app.view("error"), folder / "window.pdf"),
        "command": ["render", path, "--panel", "error", "-o", folder / "command.pdf"],
    }


def lecture(app, folder, slides, seed):
    whole = open_document(find_lecture("control" if seed == 1 else "prediction"))
    part = replace(whole, slides=whole.slides[:slides])
    save_document(part, path := folder / "lecture.tdsim")

    def give():
        for number in range(len(part.slides)):
            until_painted(app, partial(app.window.lessons.give, part, number, revealed=True))

    app.window.show_tab("Lessons")
    return {"window": give, "command": ["render", "--lecture", path, "-o", folder / "slides.pdf"]}


TABLE = (("table",), ("values", "error"))
SOME, FEW = (0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65), (0.001, 0.002, 0.004, 0.008)
TILES = "tiles:150x20"
FEATURES = {  # the feature, and its small and large sizes
    "n-step TD, n = 300; episodes": (
        learning("random-walk", Learner("n-step", "1/sqrt(N)", n=300), {"length": 41}),
        (30, 20_000),
    ),
    "table of values; episodes": (learning("student", Learner(), panels=TABLE), (8, 100_000)),
    "Sarsa(λ) in the wind; episodes": (
        learning("windy-gridworld", Learner("sarsa-lambda", 0.3)),
        (70, 50_000),
    ),
    "Double Q on Taxi; episodes": (learning("gym:Taxi-v4", Learner("double-q", 0.4)), (70, 50_000)),
    "Monte-Carlo control, Easy21; episodes": (
        learning("easy21", Learner("mc-control", "1/N", epsilon="100/(100+N)")),
        (700, 1_000_000),
    ),
    "off-policy Blackjack; episodes": (
        learning("blackjack", Learner("mc", "1/N"), {"behaviour": "uniform"}),
        (700, 1_000_000),
    ),
    "true online TD(λ) with tiles; episodes": (
        learning("random-walk-1000", Learner("true-online", 0.002, features=TILES)),
        (70, 20_000),
    ),
    "LSTD; episodes": (
        learning("random-walk-1000", Learner(updates="batch", features="fourier:20")),
        (70, 20_000),
    ),
    "least squares; episodes": (
        learning("random-walk-1000", Learner("mc", updates="batch", features="groups:25")),
        (70, 20_000),
    ),
    "TDC on Baird's; episodes": (learning("baird", Learner("tdc", 0.005)), (7, 20_000)),
    "optimal values; states": (optimum, (30, 2_000)),
    "exact fits; order": (fits, (3, 200)),
    "control sweep; runs": (sweeping("windy-gridworld", Learner("sarsa"), 150, SOME), (5, 1_000)),
    "sweep with tiles; runs": (
        sweeping("random-walk-1000", Learner("td-lambda", features=TILES), 40, FEW),
        (5, 1_000),
    ),
    "typed episodes; steps": (episodes_from("e.txt", inputs.write_typed, Learner()), (60, 400_000)),
    "table of steps; rows": (episodes_from("e.csv", inputs.write_steps, Learner()), (60, 400_000)),
    "workbook; rows": (episodes_from("e.xlsx", inputs.write_steps, Learner()), (60, 50_000)),
    "process with actions; states": (process_from(inputs.write_process), (30, 2_000)),
    "transition matrix; states": (process_from(inputs.write_matrix), (6, 480)),
    "Gymnasium object; side": (gymnasium_object, (5, 44)),
    "DataFrame; rows": (data_frame, (60, 400_000)),
    "sampled episodes": (sampling, (10, 300_000)),
    "check an episode's learning; episodes": (checking("learn", "td0"), (10, 5_000)),
    "check an update; episodes": (checking("update", "q-learning"), (10, 5_000)),
    "check a whole loop; episodes": (checking("train", "q-learning"), (10, 5_000)),
    "homework; students": (homework, (12, 1_500)),
    "marking; students": (marking, (12, 1_500)),
    "figure as PDF; episodes": (figure, (30, 50_000)),
    "lecture; slides": (lecture, (3, 32)),
}


def command(words):
    done = subprocess.run([sys.executable, "-m", "tdsim", *map(str, words)], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def times_of(app, feature, size, seed):
    timers = {
        "window": partial(until_painted, app),
        "slider": partial(until_painted, app),
        "command": lambda words: milliseconds(partial(command, words)),
        "python": milliseconds,
    }
    with tempfile.TemporaryDirectory() as folder:
        app.window.show_tab("Explore")
        work = feature(app, Path(folder), size, seed)
        return [f"{timers[name](work[name]):,.0f}" if name in work else "" for name in INTERFACES]


if __name__ == "__main__":
    results, line = Report(), "{:42}" + "{:>10}" * 5
    print(line.format("milliseconds", "size", *INTERFACES))
    with live_window() as driver:
        for title, (timed, (small, large)) in FEATURES.items():
            if any(word in title for word in sys.argv[1:] or [""]):
                times_of(driver, timed, max(2 * small, large // 20), 0)
                for number, amount in enumerate((small, large), start=1):
                    times = times_of(driver, timed, amount, number)
                    print(line.format(title, f"{amount:,}", *times), flush=True)
    results.finish()
