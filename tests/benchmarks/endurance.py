"""Long trials: `actions N [SEED]` for a random user, or `minutes N` for memory during play."""

import gc
import sys
import tempfile
import time
from pathlib import Path

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.limits import MAX_EPISODES
from tdsim.ui.app.launch import application
from tdsim.ui.workbench.player import SPEEDS
from tests.benchmarks.live import idle, live_window
from tests.benchmarks.report import Report, megabytes
from tests.random_user import RandomUser


def actions(count, seed=0):
    application()
    gc.disable()
    errors = []
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    with tempfile.TemporaryDirectory() as folder:
        user = RandomUser(seed, Path(folder))
        try:
            while len(user.done) < count:
                user.act()
                user.check()
                gc.collect(0 if len(user.done) % 200 else 2)
                assert not errors
                print(len(user.done), end="\r", flush=True)
        except BaseException:
            print(*user.done[-25:], user.window.explore.store.scene, sep="\n")
            raise
        finally:
            print(f"{len(user.done):,} actions from seed {seed}; {megabytes():.0f} MB at the end")
            user.close()


def minutes(count):
    """Each environment in turn, at each speed in turn, and then as far as a run can go."""
    report, peak, turns = Report(), 0, [(n, s) for n in RECIPES for s in SPEEDS[4::2]]
    with live_window() as app:
        for name, speed in turns:
            if speed is SPEEDS[4]:
                app.show(Scene.of(built_in(name)))
            app.choose("Speed", speed.label)
            app.bench.player.play()
            until = time.perf_counter() + count * 60 / len(turns)
            while time.perf_counter() < until:
                idle(0.25)
                peak = max(peak, megabytes())
            if speed is SPEEDS[-1]:  # how far play gets depends on the machine
                app.show(app.scene.at(MAX_EPISODES))
                peak = max(peak, megabytes())
            report.note(
                f"{name}, {speed.label}, episode {app.scene.position.episodes:,}", megabytes(), "MB"
            )
    report.at_most(f"most memory in {count} minutes of play", peak, 600, "MB")
    report.finish()


if __name__ == "__main__":
    {"actions": actions, "minutes": minutes}[sys.argv[1]](*map(int, sys.argv[2:]))
