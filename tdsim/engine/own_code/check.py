"""Compares a student's function with the method that it means to be."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tdsim.engine.first_run import first_run
from tdsim.engine.own_code.jobs import Job, most_episodes, needs_next_action, probes, run_job
from tdsim.engine.own_code.mistakes import known_mistakes
from tdsim.engine.own_code.reference import (
    Variant,
    expected_values,
    may_go_backwards,
    reference_learner,
)
from tdsim.engine.own_code.runner import Learned, require_checkable, run_own_code
from tdsim.engine.own_code.verdict import Difference, Verdict
from tdsim.engine.replay.recorder import Recorder
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Flags, Floats
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.left_out import states_left_out
from tdsim.model.parameters import ALPHA, ONE_OVER_N, ONE_OVER_ROOT_N, Choice
from tdsim.model.processes.environment import Environment

_ROUNDING = 1e-6  # of the values' size, for one step: several times what float32 loses
_STEPS_FOR_A_MISTAKE = 1_000  # of the run, on which a known mistake must fit too


@lru_cache(maxsize=8)
def check(
    learner: Learner,
    environment: Environment,
    gamma: float,
    seed: int,
    episodes: int,
    quiet: bool = True,
) -> Verdict:
    run = _run(learner, environment.on_policy, gamma, seed, episodes)
    done = run_own_code([run, *probes(run)], quiet=quiet)
    if problem := (last := done[-1]).problem:
        number = len(last.values)
        if last.job.is_probe and number <= last.job.tape.episodes:
            problem += f" (on the episode {last.job.notation(number - 1)})"
        elif number > 1:
            problem += f" (in episode {number:,})"
    played = len(done[0].values)
    if needs_next_action(learner):
        done[0] = _before_any_cut_off(done[0])
    differences, backwards = _first_differences(done)
    in_run, example = differences[0], next(filter(None, differences[1:]), None)
    if example and last.job.learner.alpha != learner.alpha:
        example = replace(example, alpha=float(last.job.learner.alpha))
    differs = any(differences) and not problem
    other = _other_setting(done, learner) if differs else ""
    remarks = []
    if run.actions and done[0].shape == "train" and not problem:
        remarks.append("Your own actions were replayed. How you chose them is not judged.")
    if len(done[0].values) < played:
        remarks.append(
            f"Episode {len(done[0].values):,} is cut off, where there is no next action to value, "
            "so the run is compared only before it."
        )
    return Verdict(
        learner.method.title,
        len(done[0].values) - 1,
        in_run,
        example,
        problem,
        backwards,
        other,
        len(_left_out(run)),
        _known_mistake(done) if differs and not other else "",
        tuple(remarks),
    )


def verdict_on(frame: Frame) -> str:
    """On the chosen learner's code, over the scene's sampled episodes."""
    scene = frame.scene
    try:
        verdict = check(scene.learner, scene.environment, scene.gamma, scene.seed, scene.horizon)
    except NoAnswerError as error:
        return f"{error}."
    stopped = [f"No values here: {frame.track.why_no_values}."] * bool(frame.track.why_no_values)
    return "\n".join(verdict.sentences() + ([] if verdict.problem else stopped))


def _run(learner: Learner, environment: Environment, gamma: float, seed: int, episodes: int) -> Job:
    """In control, the episodes are those that the method itself plays."""
    require_checkable(learner)
    if learner.method.task == CONTROL:
        tape, _ = first_run(environment, gamma, reference_learner(learner), episodes, seed)
    else:
        tape = Recorder(environment, seed).reach(episodes)
    job = run_job(learner, environment, gamma, tape, seed)
    return replace(job, tape=tape.first(min(episodes, most_episodes(len(job.initial), tape))))


def _first(learned: Learned, episodes: int) -> Learned:
    job = replace(learned.job, tape=learned.job.tape.first(episodes))
    return learned._replace(job=job, values=learned.values[: episodes + 1])


def _before_any_cut_off(learned: Learned) -> Learned:
    job, tape = learned.job, learned.job.tape
    cut_off = np.flatnonzero(tape.state_of_row[tape.rows[tape.bounds[1:] - 1]] != len(job.states))
    return _first(learned, int(cut_off[0])) if len(cut_off) else learned


def _first_differences(done: Sequence[Learned]) -> tuple[list[Difference | None], bool]:
    """Each job's first difference, and whether backward updates fitted the code better."""
    forwards = [_first_difference(each, Variant()) for each in done]
    if any(forwards) and may_go_backwards(done[0].job.learner):
        backwards = [_first_difference(each, Variant(backwards=True)) for each in done]
        if backwards.count(None) > forwards.count(None):
            return backwards, True
    return forwards, False


def _fits(done: Sequence[Learned], variant: Variant) -> bool:
    """Whether it gives all of the code's numbers, in either right order of updates."""
    learner = variant.change(done[0].job).learner
    if needs_next_action(learner) and not needs_next_action(done[0].job.learner):
        done = [*map(_before_any_cut_off, done)]
    return any(
        # The short examples go first, as they rule most variants out at little cost.
        not any(
            _first_difference(each, variant._replace(backwards=order))
            for each in (*done[1:], done[0])
        )
        for order in {False, may_go_backwards(learner)}
    )


def _other_setting(done: Sequence[Learned], learner: Learner) -> str:
    """One change to the method's settings, if there is any, under which all of it agrees."""
    for name, parameter in learner.parameters.items():
        options = parameter.options if isinstance(parameter, Choice) else ()
        for option in (ONE_OVER_N, ONE_OVER_ROOT_N) if parameter is ALPHA else options:
            if option == learner.get(name) or (other := learner.set(name, option)).is_batch:
                continue
            changed = [
                each._replace(job=replace(each.job, learner=each.job.learner.set(name, option)))
                for each in done
            ]
            if _fits(changed, Variant()):
                phrase = other.phrase(name)  # the command line needs the option's own name too
                return phrase if option in phrase else f"{phrase} ({option})"
    return ""


def _known_mistake(done: Sequence[Learned]) -> str:
    opening = int(np.searchsorted(done[0].job.tape.bounds, _STEPS_FOR_A_MISTAKE, "right")) - 1
    short = [_first(done[0], opening), *done[1:]]
    return next((said for said, variant in known_mistakes(done) if _fits(short, variant)), "")


def _differing(learned: Learned, expected: Floats) -> Flags:
    job, count = learned.job, len(learned.values)
    size = np.fmax.accumulate(np.abs(expected).max(axis=1))
    size = np.fmax(size, np.abs(job.tape.reward_of_row).max())
    tolerance = _ROUNDING * size * np.sqrt(job.tape.bounds[:count])  # rounding errors add up
    with np.errstate(invalid="ignore"):
        close = np.abs(learned.values - expected) <= tolerance[:, None]
    close[:, _left_out(job)] = True
    differing: Flags = ~close & np.isfinite(expected)  # past divergence, nothing can be compared
    return differing


def _first_difference(learned: Learned, variant: Variant) -> Difference | None:
    if len(learned.values) == 1:
        return None
    job, expected = learned.job, expected_values(learned.job, variant)[: len(learned.values)]
    if not len(differing := np.argwhere(_differing(learned, expected))):
        return None
    episode, place = differing[0].tolist()
    shown = np.arange(len(job.initial))
    if job.is_probe:
        state_of_place = job.actions.state_of_pair if job.actions else shown
        shown = np.flatnonzero(np.isin(state_of_place, job.tape.state_of_row))
    uses_epsilon = getattr(job.learner.method, "next_value", None) == "expected"
    return Difference(
        episode,
        job.places[place],
        float(learned.values[episode, place]),
        float(expected[episode, place]),
        tuple(job.notation(k) for k in range(max(0, episode - 3), episode)),
        {job.places[each]: float(job.initial[each]) for each in shown},
        job.gamma,
        table="Q" if job.actions else "V",
        epsilon=job.learner.exploration.epsilon if uses_epsilon else None,
    )


def _left_out(job: Job) -> list[int]:
    if job.is_probe or job.actions:
        return []
    return [
        *map(job.states.index, states_left_out(job.environment, reference_learner(job.learner)))
    ]
