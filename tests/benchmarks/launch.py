"""How soon the mean curves appear after a launch, and stalls while compiled code loads."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import Report
from tests.support import ROOT

# The real entry point, which says when its plots have first been painted and then quits.
TDSIM = """
from tdsim.cli import main
from tdsim.ui.app import system
require_qt = system.require_qt
def require_qt_and_watch(**options):  # Qt is imported when the program would, and no sooner
    require_qt(**options)
    from tdsim.ui.panels.error import ErrorView
    from PySide6.QtCore import QTimer
    paint = ErrorView.paint
    def paint_and_tell(view, *arguments):
        paint(view, *arguments)
        QTimer.singleShot(0, lambda: (print(flush=True), view.window().close()))
    ErrorView.paint = paint_and_tell
system.require_qt = require_qt_and_watch
main([])
"""

STALLS = """
from tdsim.engine.compiling.compiler import Kernel
from tests.benchmarks.live import StallWatch, idle, live_window
import time
with live_window(warm=False) as app:
    idle(0.05)
    watch, started, averaged = StallWatch(), time.perf_counter(), None
    app.bench.player.play()
    while not all(kernel.loaded or kernel.on_demand for kernel in Kernel.ALL.values()):
        idle(0.05)
        picture = app.bench.pictures.picture
        if averaged is None and picture and len(picture.averages) == 2:
            averaged = time.perf_counter() - started
    print(watch.longest, averaged or time.perf_counter() - started)
"""


def start(program, cache, install):
    with tempfile.TemporaryDirectory() as state:
        if any(Path(cache).glob("*.compiled")):  # a later launch, which has a scene to bring back
            shutil.copy(
                ROOT / "tests" / "samples" / "format-1-scene.tdsim", Path(state) / "last.tdsim"
            )
        environment = os.environ | {
            "TDSIM_CACHE_DIR": cache,
            "TDSIM_STATE_DIR": state,
            "PYTHONPATH": str(ROOT),
        }
        started = time.perf_counter()
        command = [sys.executable, "-B", "-c", program]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, env=environment, cwd=install
        ) as child:
            said = child.stdout.readline()
            taken = time.perf_counter() - started
        assert child.returncode == 0 and said
    return taken * 1e3, said


def loading(report, cache, install, kind):
    stall, averaged = map(float, start(STALLS, cache, install)[1].split())
    report.stall(f"compiled code loads, {kind} launch", stall)
    report.note(f"averages appear, {kind} launch", averaged, "s")


if __name__ == "__main__":
    results = Report()
    with tempfile.TemporaryDirectory() as folder:
        for which in ("first", "later"):
            loading(results, folder, ROOT, which)
    results.finish()
