"""Where a scene's values can be expected to lie, for axes and colour scales."""

from functools import lru_cache
from itertools import accumulate

import numpy as np

from tdsim.model.documents.scene import Scene
from tdsim.model.exact.optimal import optimum_if_any
from tdsim.model.exact.truth import behaviour_values, true_values_if_any
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.processes.environment import Environment
from tdsim.ui.plotting.scales import round_range, round_up


def value_range(scene: Scene) -> tuple[float, float]:
    """Of the scene's estimates."""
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
