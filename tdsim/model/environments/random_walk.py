"""The random walks of Sutton and Barto's Examples 6.2, 7.1 and 9.1.

An episode starts in the middle of a row of states and steps left or right until it falls off an
end. The right end pays 1, the left end pays `left_reward`, and no other step pays anything.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_uppercase

import numpy as np

from tdsim.model.documents.panels import FOR_FEATURES
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_STATES
from tdsim.model.notation.formula import brief
from tdsim.model.parameters import Number, spaced
from tdsim.model.processes.drawings import Chain
from tdsim.model.processes.environment import Environment, Recipe
from tdsim.model.processes.process import Outcome, Process, start_in

_LENGTHS = (*range(1, 26, 2), 31, 41, 51, 75, 101)
LENGTH = Number("length", "States", "number of states", 5, 1, MAX_STATES, _LENGTHS, whole=True)
LEFT_REWARD = Number(
    "left-reward", "Left", "reward at the left end", 0, -100, 100, spaced(-1, 1, 0.1)
)
RIGHT_PROBABILITY = Number(
    "right-probability", "P(→)", "chance of stepping right", 0.5, 0, 1, spaced(0, 1, 0.05)
)


def walk_outcomes(
    states: Sequence[str], left_reward: float, right_probabilities: tuple[float, ...]
) -> Iterator[Outcome]:
    """The walk's table, with one chance of stepping right for each phase."""
    left_probabilities = tuple(1 - chance for chance in right_probabilities)
    yield start_in(states[len(states) // 2])
    lefts, rights = (None, *states[:-1]), (*states[1:], None)
    for left, state, right in zip(lefts, states, rights, strict=True):
        yield Outcome(state, left_probabilities, 0 if left else left_reward, left, "left")
        yield Outcome(state, right_probabilities, 0 if right else 1, right, "right")


def name_states(length: int, lettered: bool) -> tuple[str, ...]:
    if lettered and length <= len(ascii_uppercase):
        return tuple(ascii_uppercase[:length])
    return tuple(str(number) for number in range(1, length + 1))


def random_walk(
    length: int,
    left_reward: float,
    right_probability: float,
    *,
    lettered: bool,
    initial: float,
    learners: tuple[Learner, ...],
) -> Environment:
    states = name_states(length, lettered)
    return Environment(
        title=f"Random walk, {length} state{'s' * (length > 1)}",
        description=f"Left or right at random; the ends pay {brief(left_reward)} and +1.",
        states=states,
        process=Process(states, walk_outcomes(states, left_reward, (right_probability,))),
        initial=initial,
        learners=learners,
        drawing=Chain(left_reward, 1.0),
    )


def jumping_walk(length: int = 1_000, reach: int = 100) -> Environment:
    """Each step is a jump of 1 to `reach` states, all as likely, to either side."""
    jumps = np.delete(np.arange(-reach, reach + 1), reach)
    source = np.repeat(np.arange(length), len(jumps))
    landing = source + np.tile(jumps, length)
    reward = 1.0 * (landing >= length) - (landing < 0)
    process = Process.of_arrays(
        states := name_states(length, lettered=False),
        np.append(source, length),
        np.append(np.full(len(source), 1 / len(jumps)), 1.0),
        np.append(reward, 0.0),
        np.append(np.where(reward, length, landing), length // 2 - 1),
        np.array(["left", "right", ""], object)[np.append(landing > source, 2)],
    )
    return Environment(
        title=f"Random walk, {length:,} states",
        description=f"Jumps of up to {reach} states either way; the ends pay −1 and +1.",
        states=states,
        process=process,
        episodes=2_000,
        learners=(
            Learner("td0", alpha=0.02, features="groups:10"),
            Learner("mc", alpha=0.001, features="groups:10"),
        ),
        drawing=Chain(-1.0, 1.0),
        panels=FOR_FEATURES,
    )


THOUSAND_STATES = Recipe("random-walk-1000", "Thousand-state walk", jumping_walk)
FIVE_STATES = Recipe(
    "random-walk",
    "Random walk",
    partial(
        random_walk,
        lettered=True,
        initial=0.5,
        learners=(Learner("td-lambda", alpha=0.1, lam=0.6), Learner("mc", alpha=0.03)),
    ),
    (LENGTH, LEFT_REWARD, RIGHT_PROBABILITY),
)
NINETEEN_STATES = Recipe(
    "random-walk-19",
    "Long random walk",
    partial(
        random_walk,
        lettered=False,
        initial=0.0,
        learners=(Learner("td-lambda", alpha=0.1, lam=0.8), Learner("mc", alpha=0.01)),
    ),
    (replace(LENGTH, default=19), replace(LEFT_REWARD, default=-1), RIGHT_PROBABILITY),
)
