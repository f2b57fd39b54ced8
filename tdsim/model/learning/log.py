"""What a learner did during an episode. Explanations only display this, so they cannot lie."""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Ints, Records
from tdsim.model.compilable import compilable
from tdsim.model.features.sparse import Features

COMPARISON = np.dtype(
    [
        ("step", np.int64),  # steps taken when it was made
        ("time", np.int64),  # the t of the S_t that it is about
        ("target", np.float64),
        ("estimate", np.float64),
        ("bootstrap", np.float64),  # the estimate inside the target, if any
    ]
)
CHANGE = np.dtype(
    [
        ("step", np.int64),
        ("cause", np.int64),  # the comparison's number, SUMMED or RECOMPUTED
        ("state", np.int64),  # with features, the feature, whose weight then stands for V
        ("error", np.float64),
        ("weight", np.float64),  # the trace; else the feature's amount times any weighting W
        ("step_size", np.float64),  # NaN: the increment is held back, and V is untouched
        ("before", np.float64),  # V, or for a held increment the state's running sum
        ("after", np.float64),
    ]
)
SUMMED = -1  # the cause of a change that applies an offline episode's sum
RECOMPUTED = -2  # the cause of a change by a learner that sets its values outright

# Places in `Log.cursor`.
STEP, CAUSE, COMPARISONS, CHANGES = range(4)


class Log(NamedTuple):
    """Covers steps `first` to `last` only, so that a long episode stays cheap."""

    first: int
    last: int
    opening: Floats  # V just before step `first`
    comparisons: Records
    changes: Records
    cursor: Ints

    def until(self, step: int) -> "Log":
        """The entries made by the time `step` steps had been taken."""
        comparisons = self.comparisons[: self.cursor[COMPARISONS]]
        changes = self.changes[: self.cursor[CHANGES]]
        return self._replace(
            last=step,
            comparisons=comparisons[: np.searchsorted(comparisons["step"], step, "right")],
            changes=changes[: np.searchsorted(changes["step"], step, "right")],
        )

    def values_after(self, step: int) -> Floats:
        return self.values_with(self.until(step).changes)

    def values_with(self, changes: Records) -> Floats:
        applied = ~np.isnan(changes["step_size"])
        values = self.opening.copy()
        values[changes["state"][applied]] = changes["after"][applied]  # a state's last one wins
        return values

    def traces_at(self, step: int) -> Floats:
        """E(s) as that step used it. A state's later changes in the step are corrections."""
        changes = self.until(step).changes
        backwards = changes[np.searchsorted(changes["step"], step) :][::-1]
        backwards = backwards[backwards["cause"] != SUMMED]
        levels = np.zeros(len(self.opening))
        levels[backwards["state"]] = backwards["weight"]
        return levels


def new_log(
    values: Floats, steps: int, first: int, last: int, features: Features | None = None
) -> Log:
    """An empty log with room for anything a learner can do in an episode of `steps` steps."""
    width = 1 if features is None else int(np.diff(features.first).max())
    touched = min(len(values), steps * width)
    changes = (last - first + 1) * (touched + width) + steps * width + len(values)
    return Log(
        first,
        last,
        values.copy(),
        np.empty(steps, COMPARISON),
        np.empty(changes, CHANGE),
        np.zeros(4, np.int64),
    )


def log_of_recomputing(before: Floats, after: Floats, states: Ints, step: int) -> Log:
    """The log of a learner that sets these states' values at `step`, the episode's last."""
    changes = np.zeros(len(states), CHANGE)
    changes["step"], changes["cause"], changes["state"] = step, RECOMPUTED, states
    changes["before"], changes["after"] = before[states], after[states]
    changes["error"], changes["weight"], changes["step_size"] = (after - before)[states], 1, 1
    return Log(1, step, before, np.empty(0, COMPARISON), changes, np.array([0, 0, 0, len(states)]))


@compilable
def note_comparison(
    log: Log | None, step: int, time: int, target: float, estimate: float, bootstrap: float
) -> None:
    if log is None:
        return
    log.cursor[STEP] = step
    if log.first <= step <= log.last:
        log.cursor[CAUSE] = log.cursor[COMPARISONS]
        log.cursor[COMPARISONS] += 1
        entry = log.comparisons[log.cursor[CAUSE]]
        entry["step"], entry["time"] = step, time
        entry["target"], entry["estimate"], entry["bootstrap"] = target, estimate, bootstrap


@compilable
def note_ending(log: Log | None, step: int) -> None:
    if log is not None:
        log.cursor[STEP], log.cursor[CAUSE] = step, SUMMED


@compilable
def note_change(
    log: Log | None,
    state: int,
    error: float,
    weight: float,
    step_size: float,
    before: float,
    after: float,
) -> None:
    if log is None:
        return
    if weight == 0 and after == before:
        return  # its trace has died
    step = log.cursor[STEP]
    if step < log.first and not np.isnan(step_size):
        log.opening[state] = after
    elif log.first <= step <= log.last:
        entry = log.changes[log.cursor[CHANGES]]
        log.cursor[CHANGES] += 1
        entry["step"], entry["cause"], entry["state"] = step, log.cursor[CAUSE], state
        entry["error"], entry["weight"], entry["step_size"] = error, weight, step_size
        entry["before"], entry["after"] = before, after
