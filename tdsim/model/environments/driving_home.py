"""A commute with chance delays. Its first episode is the trip of Sutton and Barto's Example 6.1.

Rewards are the minutes that each leg takes, so a state's value is the time still to go.
"""

from tdsim.model.learning.learner import Learner
from tdsim.model.processes.drawings import Trip
from tdsim.model.processes.environment import Environment, Recipe
from tdsim.model.processes.process import Outcome, Process, start_in

# From each stop: chance, minutes and what happens. The book's trip is the first of each.
_LEGS = {
    "office": ((0.8, 5, "walks to the car"), (0.2, 10, "is held up at the door")),
    "car": ((0.6, 15, "traffic flows"), (0.4, 25, "rain causes a jam")),
    "highway exit": ((0.4, 10, "meets a slow truck"), (0.6, 5, "empty road")),
    "side road": ((0.4, 10, "cannot overtake"), (0.6, 5, "free run")),
    "home street": ((1.0, 3, "parks"),),
}


def driving_home() -> Environment:
    stops = tuple(_LEGS)
    outcomes = [
        Outcome(stop, chance, minutes, next_stop, label)
        for stop, next_stop in zip(stops, (*stops[1:], None), strict=True)
        for chance, minutes, label in _LEGS[stop]
    ]
    process = Process(stops, [start_in(stops[0]), *outcomes])
    books_trip = tuple(process.rows_from(stop)[0] for stop in (process.end, *range(len(stops))))
    return Environment(
        title="Driving home",
        description="Rewards are minutes driven; a value is the time still to go.",
        states=stops,
        process=process,
        opening=(books_trip,),
        initial=(30, 35, 15, 10, 3),
        episodes=20,
        learners=(Learner("td0", alpha=1.0), Learner("mc", alpha=1.0)),
        drawing=Trip("home"),
        panels=(("experience", "update"), ("values", "error")),
    )


RECIPE = Recipe("driving-home", "Driving home", driving_home)
