"""Compares a student's function with the method that it means to be."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tdsim.engine.own_code.runner import Job, Learned, most_episodes, run_own_code
from tdsim.engine.replay.recorder import Recorder
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import brief
from tdsim.model.processes.environment import Environment, of_data

_TOLERANCE = 1e-9
_PROBE_VALUES = {"A": 1.0, "B": 2.0, "C": 4.0}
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


@dataclass(frozen=True)
class Verdict:
    method: str
    episodes: int  # how many of the run's were compared
    in_run: Parting | None
    example: Parting | None  # the shortest made-up case on which they part
    problem: str

    @property
    def agrees(self) -> bool:
        return not (self.in_run or self.example or self.problem)

    def sentences(self) -> list[str]:
        if self.agrees:
            return [
                f"It agrees with {self.method} after each of {self.episodes:,} episodes, and on "
                "short ones with revisits, discounting and cut-offs."
            ]
        said = [self.problem] if self.problem else []
        if run := self.in_run:
            said.append(f"It parts from {self.method} in episode {run.episode:,}: {_both(run)}.")
        elif not self.problem:
            said.append(f"It agrees with {self.method} on this run, but not on every episode.")
        if case := self.example:
            start = ", ".join(f"{state} {brief(value)}" for state, value in case.initial.items())
            shown = " then ".join(case.episodes)
            said.append(f"Try {shown} from V: {start}, γ {brief(case.gamma)}: {_both(case)}.")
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
    run = Job(environment, gamma, environment.initial_values(learner), tape)
    jobs = [run, *_probes(gamma, learner.n if "n" in learner.parameters else 0)]
    results = run_own_code(learner, jobs, quiet=quiet)
    method = replace(learner, code=None)
    partings = (_parting(method, *each) for each in zip(jobs, results, strict=False))
    in_run, example = next(partings), next(filter(None, partings), None)
    if problem := results[-1].problem:
        failing = jobs[len(results) - 1]
        number = len(results[-1].values)
        if failing is not run:
            problem += f" (on the episode {_notation(failing, number - 1)})"
        elif number > 1:
            problem += f" (in episode {number:,})"
    return Verdict(method.title, tape.episodes, in_run, example, problem)


def verdict_on(frame: Frame) -> str:
    """On the chosen learner's code, over the scene's sampled episodes."""
    scene = frame.scene
    try:
        verdict = check(scene.learner, scene.environment, scene.gamma, scene.seed, scene.horizon)
    except NoAnswerError as error:
        return f"{error}."
    stopped = [f"No values here: {frame.track.why_no_values}."] * bool(frame.track.why_no_values)
    return "\n".join(verdict.sentences() + ([] if verdict.problem else stopped))


def _probes(gamma: float, n: int) -> Iterator[Job]:
    """At γ = 1 a forgotten discount changes nothing, so each is then tried at ½ as well."""
    for probe in (*_PROBES, *(["ABC" * (n // 3 + 1)] if 8 < n < 1000 else [])):
        episodes = []
        for path in probe.split("|"):
            states = path.removesuffix("…")
            steps = len(states) - path.endswith("…")
            episodes.append((states, [_PROBE_REWARDS[t % 5] for t in range(steps)]))
        data = of_data("", episodes)
        data = replace(data, initial=tuple(_PROBE_VALUES[state] for state in data.states))
        for each in dict.fromkeys((gamma, 0.5 if gamma in (0, 1) else gamma)):
            yield Job(data, each, data.initial_values(), data.given)


def _parting(method: Learner, job: Job, learned: Learned) -> Parting | None:
    environment, milestones = job.environment, np.arange(len(learned.values))
    replayer = replayer_for(environment, job.gamma, method)
    start = replayer.start._replace(values=job.initial)
    expected = replayer.replay(job.tape, milestones, start=start, kept=len(milestones)).values[0]
    close = np.isclose(learned.values, expected, _TOLERANCE, _TOLERANCE)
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
