"""Compares a student's function with the method that it means to be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tdsim.engine.own_code.runner import Job, Learned, most_episodes, run_own_code
from tdsim.engine.replay.recorder import Recorder
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.left_out import states_left_out
from tdsim.model.learning.memory import new_memory
from tdsim.model.notation.formula import brief
from tdsim.model.parameters import ALPHA, ONE_OVER_N, ONE_OVER_ROOT_N, Choice
from tdsim.model.processes.environment import Environment, counted, of_data
from tdsim.model.stopping import check_stop

_ROUNDING = 1e-6  # of the values' size, for one step: several times what float32 loses
_TINY_ALPHA = 0.01  # below this, a mistake of the order of α² would pass for rounding
_PROBE_ALPHA = 0.5  # stands in for a tiny one
_PROBE_VALUES = (1.0, 2.0, 4.0)
_PROBE_REWARDS = (3.0, -2.0, 5.0, 7.0, -4.0)
# Shortest first. A path that ends in "…" is cut off at its last state; "|" separates episodes.
_PROBES = (
    "A", "AB", "AA", "AB…", "A|B", "A|A", "ABC", "ABA", "AAB", "ABA…", "AB|CA", "ABAB", "ABCA…",
    "ABCABA", "ABCBACAB", "ABACBCABCA…|CBABC",
)  # fmt: skip


@dataclass(frozen=True)
class Parting:
    episode: int  # from 1
    state: str
    yours: float
    expected: float
    episodes: tuple[str, ...]  # for a short example: its episodes, in the book's notation
    initial: dict[str, float]
    gamma: float
    alpha: float | None = None  # if the example has its own


@dataclass(frozen=True)
class Verdict:
    method: str
    episodes: int  # how many of the run's were compared
    in_run: Parting | None
    example: Parting | None  # the shortest made-up case on which they part
    problem: str
    backwards: bool  # it was compared with the method's updates in the opposite order
    other_setting: str  # one under which it would agree
    left_out: int = 0  # states that the method does not estimate, and so were not compared

    @property
    def agrees(self) -> bool:
        return not (self.in_run or self.example or self.problem)

    def sentences(self) -> list[str]:
        skipped = (
            f"Not compared: {counted(self.left_out, 'state')} from which an episode may never end. "
            f"tdsim's {self.method} makes no estimate there, as those that end are a biased sample."
        )
        return self._findings() + [skipped] * bool(self.left_out)

    def _findings(self) -> list[str]:
        if self.agrees:
            agrees = (
                f"It agrees with {self.method} after each of {self.episodes:,} episodes, and on "
                "short ones with revisits, discounting and cut-offs."
            )
            order = (
                "Only the order differs: yours goes backwards through an episode, and tdsim "
                "forwards. Both are right, and their values differ a little after a revisit."
            )
            return [agrees, order] if self.backwards else [agrees]
        said = [self.problem] if self.problem else []
        if run := self.in_run:
            said.append(f"It parts from {self.method} in episode {run.episode:,}: {_both(run)}.")
        elif not self.problem:
            said.append(f"It agrees with {self.method} on this run, but not on every episode.")
        if case := self.example:
            start = ", ".join(f"{state} {brief(value)}" for state, value in case.initial.items())
            shown = " then ".join(case.episodes)
            alpha = f", α {brief(case.alpha)}" if case.alpha else ""
            settings = f"V: {start}, γ {brief(case.gamma)}{alpha}"
            said.append(f"Try {shown} from {settings}: {_both(case)}.")
        if self.other_setting:
            said.append(f"It does agree under “{self.other_setting}”: choose that if you meant it.")
        return said


@lru_cache(maxsize=8)
def check(
    learner: Learner,
    environment: Environment,
    gamma: float,
    seed: int,
    episodes: int,
    quiet: bool = True,
) -> Verdict:
    tape = Recorder(environment, seed).reach(episodes)
    tape = tape.first(min(episodes, most_episodes(environment, tape)))
    run = Job(learner, environment, gamma, environment.initial_values(learner), tape)
    jobs = [run, *_probes(run)]
    results = run_own_code(jobs, quiet=quiet)
    done = list(zip(jobs, results, strict=False))
    partings, backwards = _partings(done)
    in_run, example = partings[0], next(filter(None, partings[1:]), None)
    if example and jobs[-1].learner != learner:
        example = replace(example, alpha=_PROBE_ALPHA)
    if problem := results[-1].problem:
        failing = jobs[len(results) - 1]
        number = len(results[-1].values)
        if failing is not run:
            problem += f" (on the episode {_notation(failing, number - 1)})"
        elif number > 1:
            problem += f" (in episode {number:,})"
    other = _other_setting(done, learner) if any(partings) and not problem else ""
    title, skipped = learner.method.title, len(_left_out(run))
    return Verdict(title, tape.episodes, in_run, example, problem, backwards, other, skipped)


def verdict_on(frame: Frame) -> str:
    """On the chosen learner's code, over the scene's sampled episodes."""
    scene = frame.scene
    try:
        verdict = check(scene.learner, scene.environment, scene.gamma, scene.seed, scene.horizon)
    except NoAnswerError as error:
        return f"{error}."
    stopped = [f"No values here: {frame.track.why_no_values}."] * bool(frame.track.why_no_values)
    return "\n".join(verdict.sentences() + ([] if verdict.problem else stopped))


def _probes(run: Job) -> Iterator[Job]:
    """At γ = 1 a forgotten discount changes nothing, so each is then tried at ½ as well.

    They keep to the run's own states where there are enough, as the code may list those.
    """
    learner, gamma, all_states = run.learner, run.gamma, run.environment.states
    names = list(dict.fromkeys((*all_states, *"ABC")))[:3]
    name_of, value_of = (
        dict(zip("ABC", names, strict=True)),
        dict(zip(names, _PROBE_VALUES, strict=True)),
    )
    if not isinstance(learner.alpha, str) and learner.alpha < _TINY_ALPHA:
        learner = replace(learner, alpha=_PROBE_ALPHA)
    n = learner.n if "n" in learner.parameters else 0
    for probe in (*_PROBES, *(["ABC" * (n // 3 + 1)] if 8 < n < 1000 else [])):
        episodes = []
        for path in probe.split("|"):
            states = [name_of[letter] for letter in path.removesuffix("…")]
            steps = len(states) - path.endswith("…")
            episodes.append((states, [_PROBE_REWARDS[t % 5] for t in range(steps)]))
        data = of_data("", episodes)
        data = replace(data, initial=tuple(value_of[state] for state in data.states))
        for each in dict.fromkeys((gamma, 0.5 if gamma in (0, 1) else gamma)):
            yield Job(learner, data, each, data.initial_values(), data.given, all_states)


def _partings(done: Sequence[tuple[Job, Learned]]) -> tuple[list[Parting | None], bool]:
    """For each job, in whichever right order of updates fits best; and whether it is backwards."""
    forwards = [_parting(job, learned, _forwards(job)) for job, learned in done]
    if any(forwards) and _may_go_backwards(done[0][0].learner):
        backwards = [_parting(job, learned, _backwards(job)) for job, learned in done]
        if backwards.count(None) > forwards.count(None):
            return backwards, True
    return forwards, False


def _other_setting(done: Sequence[tuple[Job, Learned]], learner: Learner) -> str:
    """One change to the method's settings, if there is any, under which all of it agrees."""
    for name, parameter in learner.parameters.items():
        options = parameter.options if isinstance(parameter, Choice) else ()
        for option in (ONE_OVER_N, ONE_OVER_ROOT_N) if parameter is ALPHA else options:
            changed = [(job._replace(learner=job.learner.set(name, option)), v) for job, v in done]
            if option == learner.get(name) or (other := changed[0][0].learner).is_batch:
                continue
            # The short examples go first, as they rule most settings out at little cost.
            if not any(_partings(changed[1:])[0]) and not any(_partings(changed)[0]):
                phrase = other.phrase(name)  # the command line needs the option's own name too
                return phrase if option in phrase else f"{phrase} ({option})"
    return ""


def _forwards(job: Job) -> Floats:
    """The method's own V[episodes learned, state]."""
    milestones = np.arange(job.tape.episodes + 1)
    replayer = replayer_for(job.environment, job.gamma, replace(job.learner, code=None))
    start = replayer.start._replace(values=job.initial)
    results = replayer.replay(job.tape, milestones, start=start, kept=len(milestones))
    return np.asarray(results.values[0])


def _may_go_backwards(learner: Learner) -> bool:
    """Whether all its targets are known before any is applied, and their order matters."""
    method, settings = learner.method, learner.settings(1)
    waits = isinstance(method, SamplingAlgorithm) and method.waits_for and learner.reach == np.inf
    return bool(waits) and not (settings.power or settings.offline or settings.first_visit)


def _backwards(job: Job) -> Floats:
    """The same, with each episode's targets applied from the last to the first."""
    method, settings = job.learner.method, job.learner.settings(job.gamma)
    assert isinstance(method, SamplingAlgorithm)
    history = [job.initial]
    for episode in map(job.tape.episode, range(job.tape.episodes)):
        check_stop()
        values = history[-1].copy()
        memory = new_memory(settings, values, np.zeros_like(values), episode.steps)
        method.learn(episode, memory)  # only for its targets
        for t in reversed(range(episode.steps if memory.visited.any() else 0)):
            state = episode.states[t]
            values[state] += settings.alpha * (memory.returns[t] - values[state])
        history.append(values)
    return np.array(history)


def _parting(job: Job, learned: Learned, expected: Floats) -> Parting | None:
    environment, count = job.environment, len(learned.values)
    expected = expected[:count]
    size = np.fmax.accumulate(np.abs(expected).max(axis=1))
    size = np.fmax(size, np.abs(job.tape.reward_of_row).max())
    tolerance = _ROUNDING * size * np.sqrt(job.tape.bounds[:count])  # rounding errors add up
    with np.errstate(invalid="ignore"):
        close = np.abs(learned.values - expected) <= tolerance[:, None]
    close[:, _left_out(job)] = True
    # Past the method's own divergence there is nothing to compare with.
    if not len(differing := np.argwhere(~close & np.isfinite(expected))):
        return None
    episode, state = differing[0].tolist()
    return Parting(
        episode,
        environment.states[state],
        float(learned.values[episode, state]),
        float(expected[episode, state]),
        tuple(_notation(job, k) for k in range(max(0, episode - 2), episode)),
        dict(zip(environment.states, job.initial.tolist(), strict=True)),
        job.gamma,
    )


def _left_out(job: Job) -> list[int]:
    names = states_left_out(job.environment, replace(job.learner, code=None))
    return [*map(job.environment.states.index, names)]


def _notation(job: Job, episode: int) -> str:
    states, rewards = job.tape.episode(episode)
    names = (*job.environment.states, "")
    steps = (
        f"{reward:g},{names[state]}" for reward, state in zip(rewards[1:], states[1:], strict=True)
    )
    return ",".join((names[states[0]], *steps)).removesuffix(",")


def _both(parting: Parting) -> str:
    """With as many digits as it takes to see the difference."""
    digits = next(
        (d for d in range(4, 17) if f"{parting.yours:.{d}g}" != f"{parting.expected:.{d}g}"), 17
    )
    yours, expected = (f"{each:.{digits}g}" for each in (parting.yours, parting.expected))
    return f"your V({parting.state}) is {yours}, and should be {expected}"
