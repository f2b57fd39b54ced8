"""The outcomes or actions that a class may choose from, each as the scene that it leads to."""

from typing import NamedTuple

from tdsim.engine.analysis.choices import chances_ahead
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene, Steered
from tdsim.model.notation.formula import brief

_MOST_STARTS_OFFERED = 4


class Option(NamedTuple):
    label: str
    probability: float  # of an action: the chance that the chosen learner would take it
    steered: Steered

    def taken(self, scene: Scene) -> Scene:
        return scene.with_steered(self.steered).at(self.steered.episode, self.steered.steps)


class Crossroads(NamedTuple):
    prompt: str
    options: list[Option]


def crossroads(frame: Frame) -> Crossroads:
    scene, environment = frame.scene, frame.scene.environment
    episode, steps = scene.position
    if isinstance(frame.track, ControlTrack):
        return _actions_ahead(scene, frame.track)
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
        if state != process.end and environment.ratio_of_row[row] != 1:
            label += f" (ρ = {brief(float(environment.ratio_of_row[row]))})"
        if chance := process.probability[environment.phase_of(episode), row]:
            options.append(Option(label, float(chance), Steered(episode, (*so_far, row))))
    return Crossroads(prompt, options)


def _actions_ahead(scene: Scene, track: ControlTrack) -> Crossroads:
    """The chosen learner's next actions. Taking one puts every learner on that learner's path."""
    environment = scene.environment
    actions = environment.require_actions("steering")
    ahead = chances_ahead(scene, track) if environment.decisions else None
    if ahead is None:
        return Crossroads("There is nothing to choose here.", [])
    episode, pairs, state, chances = ahead
    so_far = tuple((pairs - actions.first_pair[actions.state_of_pair[pairs]]).tolist())
    options = [
        Option(name, chance, Steered(episode, actions=(*so_far, i)))
        for i, (name, chance) in enumerate(
            zip(actions.of_state[state], chances.tolist(), strict=True)
        )
    ]
    where = "In" if so_far else f"Episode {episode + 1:,}, in"
    return Crossroads(f"{where} {environment.states[state]}", options)
