"""Prints figures beside their budgets."""

import hashlib
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np


class Report:
    def __init__(self):
        self.missed = 0
        self.pace()

    def at_most(self, what, figure, budget, unit="ms"):
        self._line(what, figure, unit, f"≤ {budget:g}", figure <= budget)

    def stall(self, what, figure):
        """The window never freezes for a quarter of a second."""
        self.at_most(f"longest stall: {what}", figure, 250)

    def at_least(self, what, figure, budget, unit="×"):
        self._line(what, figure, unit, f"≥ {budget:g}", figure >= budget)

    def note(self, what, figure, unit="ms"):
        print(f"{what:68} {figure:9.1f} {unit}", flush=True)

    def pace(self):
        """Fixed work that is none of tdsim's, to tell a slow spell of the machine from a fault."""
        times = [milliseconds(lambda: sorted(map(str, range(100_000)))) for _ in range(25)]
        self.note("the machine's pace: sorting 100,000 numerals, median", np.median(times))
        self.note("  and how many cores' worth two threads get", _cores_in_effect(), "")

    def finish(self):
        self.pace()
        sys.exit(f"{self.missed} over budget" if self.missed else 0)

    def _line(self, what, figure, unit, budget, met):
        self.missed += not met
        shown = f"{figure:9.{2 if unit == '×' else 1}f} {unit:2}"
        print(f"{what:68} {shown} {budget:8} {'ok' if met else 'MISSED'}", flush=True)


def _cores_in_effect():
    """Two virtual cores may be taking turns on one real one."""
    work = partial(hashlib.pbkdf2_hmac, "sha256", b"", b"")  # it runs without the GIL
    with ThreadPoolExecutor(2) as threads:

        def time_for(jobs):
            return milliseconds(lambda: list(threads.map(work, [50_000] * jobs)))

        return np.median([2 * time_for(1) / time_for(2) for _ in range(9)])


def milliseconds(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1e3


def p95(times):
    return float(np.percentile(times, 95))


def megabytes():
    """Resident memory, as Linux reports it."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def chosen_parts(*parts):
    """Those named on the command line, or all."""
    return [part for part in parts if part.__name__ in sys.argv[1:]] or parts
