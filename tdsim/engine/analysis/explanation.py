"""Spells out a step's update from the log: the rule, with that step's numbers in it."""

import math
from dataclasses import replace
from functools import reduce
from operator import add, mul

import numpy as np

from tdsim.engine.analysis.corrected import (
    about_ratios,
    corrected_target,
    ratio_lines,
    why_unchanged,
)
from tdsim.engine.analysis.flow import state_in_rule, update_starts
from tdsim.engine.analysis.lift import estimates_around
from tdsim.engine.analysis.listing import box_of
from tdsim.engine.analysis.solver_explanation import explain_backup, explain_batch
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.own_code.check import verdict_on
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Records
from tdsim.model.errors import sentence
from tdsim.model.learning.algorithm import PlanningAlgorithm, SamplingAlgorithm
from tdsim.model.learning.importance import NONE, WEIGHTED
from tdsim.model.learning.left_out import why_left_out
from tdsim.model.learning.log import SUMMED
from tdsim.model.notation.formula import (
    Explanation,
    Printed,
    Update,
    as_brief,
    as_figure,
    brief,
    figure,
    last_digit,
    signed,
    upright,
)
from tdsim.model.notation.pseudocode import Box
from tdsim.model.notation.terms import Term, as_term, with_terms

MOST_INCREMENTS = 12  # that are shown


def explain(frame: Frame) -> Explanation:
    """The scene's inspected update by its chosen learner, or why there is none."""
    track, method = frame.track, frame.scene.learner.method
    if frame.scene.learner.code:
        return Explanation(note=verdict_on(frame))
    if why := track.why_no_values:
        return Explanation(note=sentence(why))
    if track.log is None:
        return Explanation(
            note=f"{method.title} diverged at episode {track.diverged_at:,}: its estimates grew "
            "without bound. Lower α, or go back to watch it happen."
        )
    if isinstance(method, PlanningAlgorithm):
        return _explain_plan(frame, method)
    if (is_batch := frame.scene.learner.is_batch) or not isinstance(method, SamplingAlgorithm):
        return explain_batch(frame) if is_batch else explain_backup(frame)
    changes = track.log.changes[np.searchsorted(track.log.changes["step"], frame.step) :]
    starts = update_starts(changes)
    if len(starts) == 0:
        return Explanation(note=_why_nothing(frame, method), not_started=frame.step == 0)
    index = min(frame.scene.inspected, len(starts) - 1)
    own = changes[starts[index] : starts[index + 1] if index + 1 < len(starts) else None]
    explanation = (
        _explain_sum(frame, own)
        if own[0]["cause"] == SUMMED
        else _explain_error(frame, method, track.log.comparisons[own[0]["cause"]], own)
    )
    return replace(explanation, index=index, count=len(starts))


def _why_nothing(frame: Frame, method: SamplingAlgorithm) -> str:
    if frame.step == 0:
        does = method.description[0].lower() + method.description[1:]
        return f"Nothing has happened yet. {method.title} {does}"
    log = frame.track.log
    compared = log and len(log.comparisons) and log.comparisons[-1]["step"] == frame.step
    corrected = compared and frame.track.correction != NONE
    if log and corrected and (why := why_unchanged(frame, int(log.comparisons[-1]["time"]))):
        return why
    if compared and frame.track.basis:
        return "Every feature of this state is 0, so no weight changes."
    if frame.at_end and frame.cut_off:
        return (
            f"This episode was cut off before its end, so it has no return, "
            f"and {method.title} learns nothing from it."
        )
    if frame.at_end and (why := why_left_out(frame.scene.environment, frame.scene.learner)):
        return why
    return f"{method.title} waits for {method.waits_for.format(n=frame.scene.learner.n)}."


def _explain_error(
    frame: Frame, method: SamplingAlgorithm, comparison: np.void, changes: Records
) -> Explanation:
    scene, time = frame.scene, int(comparison["time"])
    settings = scene.learner.settings(scene.gamma)
    values = np.append(frame.track.starting_values, 0.0)
    target, estimate = comparison["target"], comparison["estimate"]
    decimals = scene.environment.decimals()
    shown = Update(frame.episode, settings, values, time, target, comparison["bootstrap"], decimals)
    symbols, numbers, subscript = corrected_target(frame, time, method.show_target(shown))
    box, state = box_of(frame), frame.episode.states[time]
    letter, visited = box.letter, box.place_at(subscript)
    if isinstance(track := frame.track, ControlTrack):
        state = track.pairs[time] if method.has_traces or track.basis else changes[0]["state"]
    elif method.has_traces:
        state = state_in_rule(frame, state, changes)
    if math.isnan(numbers.value):  # terms that are left out are not rounded
        numbers = replace(numbers, value=float(target))
    error = numbers - as_figure(estimate, decimals).standing_for(Term.ESTIMATE)
    delta, error_name = target - estimate, as_term(method.error_symbol, Term.ERROR)
    own_estimate = as_term(f"{letter}({visited})", Term.ESTIMATE)
    found = as_term(signed(delta, decimals), Term.ERROR)
    working = (
        *ratio_lines(frame, time),
        f"{error_name} = {with_terms(symbols, Term.NEXT_ESTIMATE)} − {own_estimate}",
        f"= {error.text} {error.sign_before(delta, decimals)}{found}",
    )

    ratios, increment = about_ratios(frame, time), _increment(method, box, visited)
    if track.basis:
        result, moved = _change_of_weights(frame, letter, increment, state, changes)
        note = f"{ratios} {method.remark}" + f" The change in each {letter}:" * bool(moved)
        return Explanation(working, result, " ".join(note.split()), moved)
    own = changes[changes["state"] == state]
    name = upright(name_of_place(frame, state))
    outcome = _addition(own, settings.power, decimals)
    where = box.any_place if method.has_traces else visited
    if settings.offline:
        result = (f"Σ({where}) ← Σ({where}) + {increment}", f"Σ({name}) ← {outcome}")
        note = f"{_mode(frame)}: V is frozen; errors add up in Σ."
    else:
        general, named = (as_term(f"{letter}({each})", Term.ESTIMATE) for each in (where, name))
        result = (f"{general} ← {general} + {increment}", f"{named} ← {outcome}")
        note = method.remark or (
            f"The change in each {letter}, by its trace:" if method.has_traces else ""
        )
    increments = _increments(frame, changes) if method.has_traces else ()
    return Explanation(working, result, f"{ratios} {note}".strip(), increments)


def _increment(method: SamplingAlgorithm, box: Box, visited: str) -> str:
    """What an update adds, in symbols. Offline, α comes in only when the sum is applied."""
    gradient = f"x({visited})" if box.features else "[s = S]"
    share = f" {gradient}" if box.features else ""
    return with_terms(method.increment).format(
        rate=("" if box.offline else "α ") + ("W " if box.correction == WEIGHTED else ""),
        error=as_term(method.error_symbol, Term.ERROR),
        share=f" {with_terms(box.trace)}" if method.has_traces else share,
        gradient=gradient,
    )


def _change_of_weights(
    frame: Frame, letter: str, increment: str, state: int, changes: Records
) -> tuple[tuple[str, str], tuple[tuple[str, float], ...]]:
    """The rule for the weights with what it did to the state, and the estimates that moved most."""
    track, decimals = frame.track, frame.scene.environment.decimals()
    assert track.log
    first = int(np.argmax(track.log.changes["cause"] == changes[0]["cause"]))
    before, after = estimates_around(track, first, first + len(changes))
    named = as_term(f"{letter}({upright(name_of_place(frame, state))})", Term.ESTIMATE)
    if np.isnan(changes[0]["step_size"]):
        return (f"Σ ← Σ + {increment}", f"{named} = {figure(before[state], decimals)}"), ()
    outcome = f"{named}: {figure(before[state], decimals)} → {figure(after[state], decimals)}"
    with np.errstate(invalid="ignore"):
        lift = after - before
    if isinstance(track, ControlTrack):
        lift = lift[: len(track.action_values)]
    distances = np.abs(np.arange(len(lift)) - int(state))
    listed = np.lexsort((distances, -np.abs(lift)))[: MOST_INCREMENTS + 1]
    moved = tuple((name_of_place(frame, s), float(lift[s])) for s in listed if lift[s])
    return (f"w ← w + {increment}", outcome), moved


def _mode(frame: Frame) -> str:
    return frame.scene.learner.phrase("updates").capitalize()


def name_of_place(frame: Frame, place: int) -> str:
    """A place in the chosen learner's log is a state, or in control a state and an action."""
    environment = frame.scene.environment
    if not isinstance(frame.track, ControlTrack) or not (actions := environment.actions):
        return environment.states[place]
    table, pair = divmod(int(place), actions.pairs)
    name = f"{environment.states[actions.state_of_pair[pair]]}, {actions.names[pair]}"
    return f"{name}; table {table}" if table else name


def _explain_plan(frame: Frame, method: PlanningAlgorithm) -> Explanation:
    """The pairs that changed most come first."""
    assert frame.track.log
    if len(changes := frame.track.log.changes) == 0:
        return Explanation(note=f"{method.title} plans when the episode ends, and acts greedily.")
    changes = changes[np.argsort(-np.nan_to_num(np.abs(changes["error"])), kind="stable")]
    change = changes[index := frame.scene.inspected % len(changes)]
    name = upright(name_of_place(frame, change["state"]))
    decimals = frame.scene.environment.decimals()
    result = f"Q({name}) ← {figure(change['after'], decimals)}"
    note = f"It was {figure(change['before'], decimals)}. Every action is updated at once."
    return Explanation((method.rule,), (result,), note, index=index, count=len(changes))


def _explain_sum(frame: Frame, changes: Records) -> Explanation:
    scene, [change] = frame.scene, changes
    basis = frame.track.basis
    name = upright((basis.names if basis else scene.environment.states)[change["state"]])
    letter = "w" if basis else "V"
    decimals = scene.environment.decimals()
    outcome = _addition(changes, scene.learner.settings(scene.gamma).power, decimals)
    estimate = as_term(f"{letter}({name})", Term.ESTIMATE)
    return Explanation(
        working=(f"Σ({name}) = {signed(change['error'], decimals)}",),
        result=(
            with_terms("w ← w + α Σ" if basis else "V(s) ← V(s) + α Σ(s)"),
            f"{estimate} ← {outcome}",
        ),
        note=f"{_mode(frame)}: at the end, each sum is applied.",
    )


def _addition(changes: Records, power: float, decimals: int) -> str:
    """Old value + increments = new value; with more digits if a tiny step tips the rounding."""
    before, after = changes[0]["before"], changes[-1]["after"]
    moves = math.isfinite(before + after) and figure(before, decimals) != figure(after, decimals)
    if moves and abs(after - before) < last_digit(after, decimals) / 2:
        decimals += 2
    products = (_product(change, power, decimals) for change in changes)
    start, end = as_figure(before, decimals), as_figure(after, decimals)
    if not np.isnan(changes[0]["step_size"]):  # otherwise they are a sum that is held back
        start, end = start.standing_for(Term.ESTIMATE), end.standing_for(Term.ESTIMATE)
    numbers = reduce(add, products, start)
    return f"{numbers.text} {numbers.sign_before(after, decimals)}{end.text}"


def _product(change: np.void, power: float, decimals: int) -> Printed:
    factors = [as_figure(change["error"], decimals).standing_for(Term.ERROR)]
    if not np.isnan(alpha := float(change["step_size"])):
        factors.insert(0, _shrunk(alpha, power) if power else as_brief(alpha))
    if change["weight"] != 1:
        factors.append(as_figure(change["weight"]).standing_for(Term.TRACE))
    return reduce(mul, factors)


def _shrunk(step_size: float, power: float) -> Printed:
    """1/N^p, with the N that the logged step size came from."""
    count = float(f"{step_size ** (-1 / power):.12g}")  # weighted sampling counts fractions too
    visits = f"{count:.0f}" if count.is_integer() else brief(count)
    divisor = {1: f"{visits}", 0.5: f"√{visits}"}.get(power, f"{visits}^{{{power:.12g}}}")
    return Printed(f"1/{divisor}", step_size)


def _increments(frame: Frame, changes: Records) -> tuple[tuple[str, float], ...]:
    with np.errstate(invalid="ignore"):
        totals = np.bincount(changes["state"], changes["after"] - changes["before"])
    reached = np.flatnonzero(np.bincount(changes["state"]))
    largest_first = reached[np.argsort(-np.abs(totals[reached]), kind="stable")]
    listed = largest_first[: MOST_INCREMENTS + 1]  # one over tells that there are more
    return tuple((name_of_place(frame, state), float(totals[state])) for state in listed)
