"""What can be measured of a run. In prediction, only the error can."""

from typing import NamedTuple

from tdsim.model.parameters import Choice


class Measure(NamedTuple):
    title: str  # as in "Error against step size"
    axis: str
    higher_is_better: bool = False
    at_end: bool = False  # a setting is judged by its last point, and not by its mean over episodes
    needs_truth: bool = False
    of_episodes: bool = False  # it belongs to an episode, so there is none before the first


ERROR, FINAL_ERROR, OPTIMAL = "error", "final-error", "optimal"
RETURN, STEPS, TOTAL_STEPS, FALSE_STARTS = "return", "steps", "total-steps", "false-starts"

MEASURES = {
    ERROR: Measure("Error", "RMS error", needs_truth=True),
    FINAL_ERROR: Measure("Final error", "RMS error", at_end=True, needs_truth=True),
    OPTIMAL: Measure("Optimal actions", "share of states", True, needs_truth=True),
    RETURN: Measure("Return", "return of an episode", True, of_episodes=True),
    STEPS: Measure("Steps", "steps in an episode", of_episodes=True),
    TOTAL_STEPS: Measure("Total steps", "steps so far", at_end=True),
    FALSE_STARTS: Measure(
        "Wrong first actions",
        "share of first actions not optimal",
        needs_truth=True,
        of_episodes=True,
    ),
}
MEASURE = Choice("measure", "what to measure", tuple(MEASURES))
