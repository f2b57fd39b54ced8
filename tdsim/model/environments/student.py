"""The student reward process, from David Silver's lectures on reinforcement learning."""

from tdsim.model.learning.learner import Learner
from tdsim.model.processes.drawings import Graph
from tdsim.model.processes.environment import Environment, Recipe
from tdsim.model.processes.process import Outcome, Process, start_in

_END = "Sleep"
# Each state's reward on leaving, and where it leads.
_TABLE: dict[str, tuple[float, dict[str | None, float]]] = {
    "C1": (-2, {"C2": 0.5, "Facebook": 0.5}),
    "C2": (-2, {"C3": 0.8, None: 0.2}),
    "C3": (-2, {"Pass": 0.6, "Pub": 0.4}),
    "Pass": (10, {None: 1.0}),
    "Pub": (1, {"C1": 0.2, "C2": 0.4, "C3": 0.4}),
    "Facebook": (-1, {"C1": 0.1, "Facebook": 0.9}),
}
_PLACES: dict[str | None, tuple[float, float]] = {
    "Facebook": (0.12, 0.1),
    "C1": (0.12, 0.55),
    "C2": (0.38, 0.55),
    "C3": (0.64, 0.55),
    "Pass": (0.9, 0.55),
    "Pub": (0.38, 1.0),
    None: (0.64, 0.1),
}


def student() -> Environment:
    outcomes = [
        Outcome(state, chance, reward, to, f"to {to or _END}")
        for state, (reward, leads) in _TABLE.items()
        for to, chance in leads.items()
    ]
    return Environment(
        title="Student",
        description="Three classes, a pub and a phone stand between a student and sleep.",
        states=tuple(_TABLE),
        process=Process(tuple(_TABLE), [start_in("C1"), *outcomes]),
        gamma=0.9,
        learners=(Learner("td-lambda", alpha=0.05, lam=0.6), Learner("mc", alpha=0.03)),
        drawing=Graph(_PLACES, end_name=_END),
        panels=(("experience", "update"), ("values", "error")),
    )


RECIPE = Recipe("student", "Student", student)
