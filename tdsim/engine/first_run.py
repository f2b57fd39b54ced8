"""The episodes of a learner's first run, with their actions."""

from tdsim.engine.control.history import ControlRecorder
from tdsim.engine.control.planner import player_for
from tdsim.engine.replay.recorder import TOO_LONG, record
from tdsim.model.arrays import Indices, Ints
from tdsim.model.errors import LimitError
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.sampling import uniform_draws
from tdsim.model.processes.tape import Tape

_ACTIONS_STREAM = (0, 1)  # a run's stream has one number and a steered episode's three


def first_run(
    environment: Environment, gamma: float, learner: Learner, episodes: int, seed: int
) -> tuple[Tape, Indices | Ints | None]:
    """The tape, and if there are actions, the pair that led to each of its places.

    A control learner that diverges has fewer episodes.
    """
    if learner.method.task == CONTROL:
        player = player_for(environment, gamma, learner, seed)
        recorder = ControlRecorder(player)
        tape = recorder.reach(episodes)
        if recorder.limit < episodes:
            raise LimitError(f"{TOO_LONG}, which here is {recorder.limit:,} episodes")
        return tape, player.world.pair_of_row[tape.rows]
    tape = record(environment, seed, 0, episodes)
    if environment.decisions is None or environment.policy is None:
        return tape, environment.pair_of_row[tape.rows] if environment.actions else None
    if environment.behaviour is not None and (environment.behaviour != environment.policy).any():
        return tape, environment.pair_of_row[tape.rows]
    draws = uniform_draws(seed, _ACTIONS_STREAM, 0, len(tape.rows))
    policy = environment.policy[environment.observed_pair]
    hidden = environment.decisions.pairs_behind(policy, tape.rows, draws)
    return tape, environment.observed_pair.take(hidden, mode="clip")
