"""The mistakes that students often make, each as a variant of the right method."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from tdsim.engine.own_code.jobs import Job
from tdsim.engine.own_code.reference import Variant, expected_values
from tdsim.engine.own_code.runner import Learned
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.model.learning.algorithm import ControlAlgorithm, SamplingAlgorithm
from tdsim.model.notation.formula import brief

_NEXT_VALUES = {
    "chosen": "the next action",
    "greatest": "the max",
    "expected": "the mean over actions",
}
_VALUED = "The terminal state has a value: {}. It is always worth 0, so the last target is just R."


def known_mistakes(done: Sequence[Learned]) -> Iterator[tuple[str, Variant]]:
    """What to say of each that this method allows. `done` is the run, and then the probes."""
    method = done[0].job.learner.method
    assert isinstance(method, SamplingAlgorithm)
    yield "It has no γ: later rewards and values are not discounted.", Variant(_undiscounted)
    if method.has_traces:
        yield "Its target has no γ: the next value is not discounted.", Variant(_only_traces_fade)
        yield "Its traces have no γ: they should fade by γλ, not by λ.", Variant(_fading_by_lambda)
        kept = "Its traces are kept across episodes: set them all to 0 as each episode begins."
        yield kept, Variant(keeps_traces=True)
    if isinstance(method, ControlAlgorithm):
        yield from _other_next_values(method)
    if method.needs_returns:
        said = "It learns from an episode that was cut off, which has no return."
        yield said, Variant(ends_at_cut_off=True)
        return
    said = "It takes a cut-off (truncated) for the end. There it should bootstrap from the value."
    yield said, Variant(ends_at_cut_off=True)
    for how, worth in (
        ("the table's entry for it is used", lambda job, _: job.end_value),
        ("it is given the last reward", lambda job, k: job.tape.episode(k).rewards[-1]),
    ):
        yield _VALUED.format(how), Variant(end_worth=worth)
    if constant := _apparent_end_value(done):
        how = f"it counts as {brief(constant)}"
        yield _VALUED.format(how), Variant(end_worth=lambda job, _: constant)


def _other_next_values(method: ControlAlgorithm) -> Iterator[tuple[str, Variant]]:
    """The methods that differ from this one only in how they value the next state."""
    for other in ALL_ALGORITHMS.values():
        if not (isinstance(other, ControlAlgorithm) and other.next_value and method.next_value):
            continue
        alike = other.parameters == method.parameters and other.tables == method.tables
        if alike and other.next_value != method.next_value:
            used, meant = _NEXT_VALUES[other.next_value], _NEXT_VALUES[method.next_value]
            said = f"Its target takes {used} in place of {meant}. That is {other.title}."
            yield said, Variant(partial(_using, other.name))


def _apparent_end_value(done: Sequence[Learned]) -> float:
    """From a probe of one step, after which the estimate is linear in the end's value."""
    job, values, *_ = next(each for each in done[1:] if each.job.gamma)
    place = job.places_in(0)[0]
    right = expected_values(job, Variant())[1, place]
    slope = expected_values(job, Variant(end_worth=lambda job, _: 1.0))[1, place] - right
    return float((values[1, place] - right) / slope) if slope else 0.0


def _undiscounted(job: Job) -> Job:
    return replace(job, gamma=1.0)


def _only_traces_fade(job: Job) -> Job:
    return replace(job, gamma=1.0, learner=replace(job.learner, lam=job.gamma * job.learner.lam))


def _fading_by_lambda(job: Job) -> Job:
    return replace(job, learner=replace(job.learner, lam=job.learner.lam / (job.gamma or 1)))


def _using(algorithm: str, job: Job) -> Job:
    return replace(job, learner=job.learner.using(algorithm))
