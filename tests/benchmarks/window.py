"""Sliders, playback and launch, against the release: xvfb-run … python -m …

Each build has a window in a process of its own, and the two are timed in turns. The release comes
from this repository's history, and uv installs it.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import median

import tomli_w

from tests.benchmarks.report import Report, chosen_parts
from tests.support import ROOT

RELEASE = "0125d21"
TURNS = 3
ALPHA = "Learner 1 alpha"
SPEED = "60 steps / s"


def scene(name, episodes=0, length=None, version=1, **more):
    environment = {"name": name} | ({"settings": {"length": length}} if length else {})
    return {"format": version, "scene": {"environment": environment, "episodes": episodes, **more}}


def seeded(request, seed):
    """Each turn has its own episodes, or a slider would meet histories that are already learned."""
    if not (document := request.get("scene")):
        return request
    table = document["scene"] | {"seed": seed}
    return request | {"scene": tomli_w.dumps(document | {"scene": table})}


def walk(length, episodes, **more):
    return scene("random-walk-19", episodes, length, horizon=episodes, **more)


@contextmanager
def probe(folder, python):
    # Byte-compiled, as when it is installed.
    subprocess.run([python, "-m", "compileall", "-q", "tdsim"], cwd=folder, check=True)
    command = [python, Path(__file__).with_name("probe.py")]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": folder}
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}
    with subprocess.Popen(command, env=environment, **options) as child:
        assert child.stdout.readline()

        def ask(request):
            print(json.dumps(request), file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        yield ask


class Builds:
    def __init__(self, report, ours, release):
        self._report, self._ours, self._release = report, ours, release
        self._seeds = count()

    def compare(self, what, budget=2, turns=TURNS, **request):
        self._in_turns(what, budget, turns, (self._ours, request), (self._release, request))

    def compare_with_gamma(self, what, **request):
        """Against this build's own γ slider on 19 states, since the release has no such scene."""
        gamma = {"scene": scene("random-walk-19", 100), "slider": "gamma", "moves": 20}
        self._in_turns(what, 2, TURNS, (self._ours, request), (self._ours, gamma))

    def _in_turns(self, what, budget, turns, *sides):
        seeds = islice(self._seeds, turns)
        rounds = [[median(ask(seeded(request, seed))) for ask, request in sides] for seed in seeds]
        ours, theirs = map(median, zip(*rounds, strict=True))
        ratio = median(mine / other for mine, other in rounds)
        self._report.at_most(f"{what}: {ours:.1f} ms against {theirs:.1f}", ratio, budget, "×")


def sliders(builds):
    four = [{"algorithm": name} for name in ("td-lambda", "mc", "n-step", "true-online")]
    for name in ("random-walk", "random-walk-19"):
        for slider in (ALPHA, "Learner 1 lambda", "gamma"):
            builds.compare(f"{name}, {slider}", scene=scene(name, 100), slider=slider, moves=20)
    for what, shown in {
        "19 states, 4 learners": walk(19, 100, learners=four),
        "191 states": walk(191, 100),
        "gridworld": scene("gridworld", 100),
        "500,000 hands": scene("blackjack", 500_000, horizon=500_000),
    }.items():
        builds.compare(f"{what}, α", scene=shown, slider=ALPHA, moves=10)
    for slider in (ALPHA, "gamma"):
        what = f"2,000 states, {slider}"
        builds.compare(what, budget=1 / 5, scene=walk(2_000, 2), slider=slider, moves=4)


def new_sliders(builds):
    cliff = scene("cliff", 500, horizon=500, version=2)
    for slider in ("Learner 1 epsilon", "gamma"):
        builds.compare_with_gamma(f"cliff, {slider}", scene=cliff, slider=slider, moves=10)
    for features in ("groups:10", "fourier:5"):
        learners = [{"algorithm": "td-lambda", "alpha": 0.01, "features": features}]
        shown = scene("random-walk-1000", 100, horizon=100, learners=learners, version=2)
        what = f"1,000 states, {features}, λ"
        builds.compare_with_gamma(what, scene=shown, slider="Learner 1 lambda", moves=10)


def playback(builds):
    released = ("random-walk", "random-walk-19", "blackjack", "driving-home", "ab", "bell-light")
    for name in (*released, "student", "gridworld"):
        builds.compare(f"frame of {name}", scene=scene(name), speed=SPEED)
    for name in ("random-walk", "gridworld"):
        builds.compare(
            f"frame of {name}, presenting", scene=scene(name), speed=SPEED, presenting=True
        )
    for panel in ("traces", "returns", "equivalence", "targets", "map", "weights", "inferred"):
        shown = scene("random-walk", 30, panels=[["experience", "update"], [panel]])
        builds.compare(f"frame with {panel}", scene=shown, speed=SPEED)


def launch(builds):
    builds.compare("launch", turns=7)


if __name__ == "__main__":
    results = Report()
    with tempfile.TemporaryDirectory() as released, ExitStack() as probes:
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True
        )
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=released, check=True)
        subprocess.run(["uv", "sync", "--quiet", "--frozen"], cwd=released, check=True)
        ours = probes.enter_context(probe(ROOT, sys.executable))
        theirs = probes.enter_context(probe(released, Path(released, ".venv", "bin", "python")))
        for part in chosen_parts(sliders, new_sliders, playback, launch):
            part(Builds(results, ours, theirs))
    results.finish()
