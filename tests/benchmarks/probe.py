"""Times one build's window on request: a line of JSON in, a line of milliseconds out.

It runs in the folder of the build that it measures, with that build's own helpers, so it may use
only names that the release has too.
"""

import json
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QSlider

from tests.benchmarks import launch
from tests.benchmarks.live import drag_times, idle, live_window, playback_times


def measure(app, folder, scene, presenting=False, slider=None, moves=0, speed=None):
    path = Path(folder, "scene.tdsim")
    path.write_text(scene, encoding="utf-8")
    app.window.raise_()
    app.window.documents.open(path)
    idle(0.2)
    if app.window.look.presenting != presenting:
        app.window.look.toggle_presenting()
    app.rest()
    if speed:
        return playback_times(app, speed, 30)
    last = app.find(slider, QSlider).maximum()
    return drag_times(app, slider, range(last // 2, 0, -1)[:moves])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, live_window() as driver:
        print("ready", flush=True)
        for request in map(json.loads, sys.stdin):
            if request:
                times = measure(driver, scratch, **request)
            else:
                times = [launch.start(launch.TDSIM, scratch, Path.cwd())[0]]
            print(json.dumps(times), flush=True)
