"""The outcomes that a class may choose from, each as the scene that it leads to."""

from typing import NamedTuple

from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene, Steered
from tdsim.model.notation.formula import brief

_MOST_STARTS_OFFERED = 4


class Option(NamedTuple):
    label: str
    probability: float
    steered: Steered

    def taken(self, scene: Scene) -> Scene:
        return scene.with_steered(self.steered).at(self.steered.episode, len(self.steered.rows) - 1)


class Crossroads(NamedTuple):
    prompt: str
    options: list[Option]


def crossroads(frame: Frame) -> Crossroads:
    scene, environment = frame.scene, frame.scene.environment
    episode, steps = scene.position
    if not (process := environment.process) or episode >= frame.tape.episodes:
        return Crossroads("There is nothing to choose here.", [])
    so_far = tuple(frame.tape.rows_of(episode)[: steps + 1].tolist())
    start_is_open = steps == 0 and Steered(episode, so_far) not in scene.steered
    if start_is_open and 1 < len(process.rows_from(process.end)) <= _MOST_STARTS_OFFERED:
        state, so_far, prompt = process.end, (), f"Start episode {episode + 1:,} in"
    else:
        state = int(process.target[so_far[-1]])
        where = "From" if steps else f"Episode {episode + 1:,}, from"
        prompt = f"{where} {process.states[state]}"

    options = []
    for row in process.rows_from(state):
        outcome = process.outcomes[row]
        label = outcome.label or outcome.next_state or "end"
        label += f", reward {brief(outcome.reward)}" * (not outcome.label and outcome.reward != 0)
        if chance := process.probability[environment.phase_of(episode), row]:
            options.append(Option(label, float(chance), Steered(episode, (*so_far, row))))
    return Crossroads(prompt, options)
