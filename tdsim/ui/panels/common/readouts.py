"""What several panels say about a state or a learner, to the pointer and to a screen reader."""

from collections.abc import Iterable

from tdsim.engine.replay.history import Track
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.notation.formula import figure
from tdsim.ui.plotting.wording import learner_names, trouble_of
from tdsim.ui.theme.painting import Line

BEHAVIOURS = "Behaviour’s true values", "Behaviour’s", "b’s"  # from long to short
MOST_DESCRIBED = 25  # states, arrows or weights
MOST_ACTIONS_READ_OUT = 12


def spoken(lines: Iterable[Line]) -> str:
    return "; ".join(line.text for line in lines)


def state_readout(frame: Frame, state: int) -> list[Line]:
    def line(name: str, values: Floats, learner: int | None = None) -> Line:
        return Line(f"{name}: {figure(values[state], frame.scene.environment.decimals())}", learner)

    lines = [Line(frame.scene.environment.states[state])]
    if frame.shown_truth is not None:
        lines.append(line("True", frame.shown_truth))
    if (behaviours := frame.shown_behaviour_truth) is not None:
        lines.append(line("Behaviour’s", behaviours))
    names = learner_names(frame.scene)
    return lines + [line(names[n], track.values, n) for n, track in frame.tracks.items()]


def describe_values(frame: Frame) -> str:
    count = frame.scene.environment.end
    states = range(0, count, -(-count // MOST_DESCRIBED))
    return " ".join(f"{spoken(state_readout(frame, state))}." for state in states)


def learner_warnings(frame: Frame) -> list[Line]:
    """A line for each learner whose estimates are missing or unchanged, saying why."""
    names = learner_names(frame.scene)
    return [Line(names[n] + why, n) for n in names if (why := trouble_of(frame, n))]


def divergence_warning(track: Track, number: int) -> Line:
    return Line(f"diverged at episode {track.diverged_at:,}", number)
