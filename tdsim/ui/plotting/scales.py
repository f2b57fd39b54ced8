"""Round ranges and ticks. They are coarse on purpose, so that axes hold still."""

import math
from functools import lru_cache
from itertools import accumulate

import numpy as np

from tdsim.model.documents.scene import Scene
from tdsim.model.exact.optimal import optimum_if_any
from tdsim.model.exact.truth import behaviour_values, true_values_if_any
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.processes.environment import Environment

Ticks = list[tuple[float, str]]


def round_up(number: float, factors: tuple[float, ...] = (1, 2, 5)) -> float:
    """The smallest of the factors, times a power of ten, that is at least `number`."""
    decade = 10.0 ** math.floor(math.log10(number))
    return next(f * decade for f in (*factors, 10) if f * decade >= number * (1 - 1e-9))


def round_range(low: float, high: float) -> tuple[float, float]:
    if high - low <= 1e-9 * abs(high):
        half = max(0.5, abs(high) / 10)
        low, high = low - half, high + half
    gap = round_up((high - low) / 6)
    return math.floor(low / gap + 1e-9) * gap, math.ceil(high / gap - 1e-9) * gap


def linear_ticks(low: float, high: float, most: float, *, whole: bool = False) -> Ticks:
    """About `most` at the most, but two wherever the range has room for them."""
    gap = max(round_up((high - low) / max(most - 1, 1.5)), whole)
    decimals = max(0, -math.floor(math.log10(gap)))
    places = np.arange(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1) * gap
    if len(places) < 2 and most < 6:
        return linear_ticks(low, high, max(most, 2.5) + 0.5, whole=whole)
    in_thousands = gap >= 1000 and max(abs(low), abs(high)) >= 1e4
    return [(place, _label(place, decimals, in_thousands)) for place in places.tolist()]


def log_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis that runs from 10^low to 10^high."""
    factors = (1, 2, 5) if (high - low) * 3 < most else (1,)
    stride = math.ceil((high - low) / max(most - 1, 1))
    ticks = [
        (power + math.log10(factor), _label(factor * 10.0**power, max(0, -power), power >= 4))
        for power in range(math.floor(low), math.ceil(high) + 1, stride)
        for factor in factors
    ]
    return [tick for tick in ticks if low - 1e-9 <= tick[0] <= high + 1e-9]


def _label(number: float, decimals: int, in_thousands: bool) -> str:
    if abs(number) >= 1e9 or decimals > 5:
        text = f"{number:z.6g}"
    elif in_thousands and number:
        text = f"{number / 1e6:g}M" if abs(number) >= 1e6 else f"{number / 1e3:g}k"
    else:
        text = f"{number:z.{decimals}f}"
    return text.replace("-", "−")


def value_range(scene: Scene) -> tuple[float, float]:
    """Where the scene's estimates can be expected to lie."""
    low, high = task_range(scene, scene.gamma)
    own = [each.initial for each in scene.learners.values() if each.initial is not None]
    inside = all(low <= value <= high for value in own)
    return (low, high) if inside else round_range(min(low, *own), max(high, *own))


def task_range(scene: Scene, gamma: float) -> tuple[float, float]:
    """Of the values that the scene's task is after, whatever its learners start from."""
    optimum = optimum_if_any(scene.environment, gamma) if scene.task == CONTROL else None
    if optimum is None:
        return environment_range(scene.environment, gamma)
    assert scene.environment.decisions
    finite = optimum.action_values[np.isfinite(optimum.action_values)]
    known = np.concatenate(([0], finite, scene.environment.decisions.rows.reward))
    return round_range(float(known.min()), float(known.max()))


def action_value_span(scene: Scene) -> tuple[float, float]:
    """For colours. A few disastrous actions are left beyond it, or all others would look alike."""
    low, high = value_range(scene)
    reach, process = max(-low, high), scene.environment.decisions
    if process and (optimum := optimum_if_any(scene.environment, scene.gamma)):
        usual = 3 * np.abs(optimum.values[np.isfinite(optimum.values)]).max(initial=0)
        starts = (abs(each.initial or 0) for each in scene.learners.values())
        usual = max(usual, np.median(np.abs(process.rows.reward[process.possible])) / 2, *starts)
        reach = min(reach, round_up(usual or reach, (1, 1.5, 2, 3, 4, 6, 8)))
    return max(low, -reach) if low < 0 else 0, min(high, reach) if high > 0 else 0


@lru_cache(maxsize=128)
def environment_range(environment: Environment, gamma: float) -> tuple[float, float]:
    """Spans zero, V₀, the rewards, the truth and its TD targets; or data's returns."""
    truth = true_values_if_any(environment, gamma)
    known = [np.zeros(1), environment.initial_values(), environment.given.reward_of_row]
    if truth is not None:
        known.append(truth[:, environment.reachable].ravel())
        onwards = np.append(np.where(environment.reachable, truth[0], 0), 0)
        outcomes = environment.given
        known.append(outcomes.reward_of_row + gamma * onwards[outcomes.state_of_row])
    elif data := environment.data:
        for k in range(min(data.episodes, 200)):
            rewards = data.episode(k).rewards[:0:-1][:2_000].tolist()
            known.append(np.array(list(accumulate(rewards, lambda G, R: R + gamma * G))))
    if (behaviours := behaviour_values(environment, gamma)) is not None:
        known.append(behaviours[environment.reachable])
    known = [part for part in known if len(part)]
    return round_range(float(min(map(np.min, known))), float(max(map(np.max, known))))
