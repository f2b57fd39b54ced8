"""Spells out a value that is computed outright: from the process, or from counts."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, totals
from tdsim.model.learning.left_out import why_left_out
from tdsim.model.notation.formula import (
    LEFT_OUT,
    Explanation,
    Printed,
    as_brief,
    as_figure,
    as_next,
    as_reward,
    discounted,
    figure,
    term,
    upright,
)
from tdsim.model.notation.terms import Term, as_term, with_terms
from tdsim.model.processes.environment import counted

_MOST_TERMS = 2


def explain_backup(frame: Frame) -> Explanation:
    """Dynamic programming's backup of the inspected state."""
    scene, hidden = frame.scene, frame.track.evidence
    environment, process = scene.environment, scene.environment.process
    assert process and hidden is not None
    if not frame.at_end:
        return Explanation(
            note="Dynamic programming ignores the experience. It sweeps all states once an "
            "episode, and waits for this one to end."
        )
    index = scene.inspected % environment.end
    state = (scene.state_number + index) % environment.end
    behind = np.flatnonzero(environment.observed == state)
    chances = process.probability[environment.phase_of(frame.number)]
    terms = [
        _weighted(as_brief(chances[row]), process.reward[row], hidden[process.target[row]], frame)
        for row in process.rows_from(behind[0])
        if chances[row]
    ]
    name = upright(environment.states[state])
    value = figure(frame.track.values[state], environment.decimals())
    note = f"Sweep {frame.number + 1:,} weighs every outcome by its chance."
    if len(behind) > 1:
        note = f"Shown: {process.states[behind[0]]}. {len(behind)} look-alike states are averaged."
    return Explanation(
        (with_terms("V(s) ← Σ p(s′, r | s) [r + γ V(s′)]"), f"= {_sum(terms).text}"),
        (as_term(f"V({name}) ← {value}", Term.ESTIMATE),),
        note,
        index=index,
        count=environment.end,
    )


def explain_batch(frame: Frame) -> Explanation:
    """The counts behind a batch estimate of the inspected state."""
    scene, title = frame.scene, frame.scene.learner.title
    if not frame.at_end:
        return Explanation(
            note=f"{title} waits for the episode to end, and then fits all the episodes so far."
        )
    if frame.track.basis:
        return _explain_fit(frame)
    of_returns = frame.track.evidence is None
    if of_returns and frame.cut_off:
        return Explanation(note=f"This episode was cut off, so it gives {title} no return.")
    visits, states = _times_counted(frame), states_of_batch(frame)
    if not states:
        return Explanation(note=why_left_out(scene.environment, scene.learner))
    index = scene.inspected % len(states)
    state = states[index]
    name, value = upright(scene.environment.states[state]), frame.track.values[state]
    count, decimals = round(visits[state]), scene.environment.decimals()
    if of_returns:
        rule, total = "V(s) = Σ G / N(s)", as_figure(value * count, decimals)
        numbers = Printed(f"{term(total.text)} / {count}", total.value / count)
        note = f"The mean of its {counted(count, 'return')} so far."
    else:
        rule, numbers = "V(s) = Σ N(s′, r) / N(s) [r + γ V(s′)]", _counted_sum(frame, state, count)
        note = "Bellman's equation, with counts for chances."
    working = (with_terms(rule), f"= {numbers.text}")
    own, fitted = (as_term(each, Term.ESTIMATE) for each in (f"V({name})", figure(value, decimals)))
    result = (f"{own} {numbers.sign_before(value, decimals)}{fitted}",)
    return Explanation(working, result, note, index=index, count=len(states))


def _explain_fit(frame: Frame) -> Explanation:
    """With features, all the weights are found at once."""
    scene, states = frame.scene, list(dict.fromkeys(frame.episode.states[:-1].tolist()))
    state = states[index := scene.inspected % len(states)]
    rule, note = "Σ [R + γ V(S′) − V(S)] x(S) = 0", "LSTD: the weights that balance all the steps."
    if scene.learner.method.needs_returns:
        rule, note = "Σ [G − V(S)] x(S) = 0", "Least squares: the best fit to all the returns."
    name = upright(scene.environment.states[state])
    value = figure(frame.track.values[state], scene.environment.decimals())
    result = (as_term(f"V({name}) = w·x({name}) = {value}", Term.ESTIMATE),)
    return Explanation((with_terms(rule),), result, note, index=index, count=len(states))


def states_of_batch(frame: Frame) -> list[int]:
    """The states that can be inspected: the episode's own, then any others that were counted."""
    counts = _times_counted(frame)
    own = frame.episode.states[:-1]
    return list(dict.fromkeys([*own[counts[own] > 0].tolist(), *np.flatnonzero(counts).tolist()]))


def _times_counted(frame: Frame) -> Floats:
    """N(s): the steps that left the state or, for Monte-Carlo, its returns."""
    environment, track = frame.scene.environment, frame.track
    if track.evidence is not None:
        return totals(environment.source_of_row, track.evidence)[: environment.end]
    assert track.log
    return track.start.counts + np.bincount(track.log.changes["state"], minlength=environment.end)


def _counted_sum(frame: Frame, state: int, departures: int) -> Printed:
    environment, counts = frame.scene.environment, frame.track.evidence
    assert counts is not None
    seen: Counter[tuple[int, float]] = Counter()
    for row in np.flatnonzero((environment.source_of_row == state) & (counts > 0)).tolist():
        seen[frame.tape.state_of_row[row], frame.tape.reward_of_row[row]] += int(counts[row])
    values = np.append(frame.track.values, 0.0)
    return _sum(
        [
            _weighted(
                Printed(f"{times}/{departures}", times / departures), reward, values[to], frame
            )
            for (to, reward), times in seen.most_common(_MOST_TERMS + 1)
        ]
    )


def _weighted(weight: Printed, reward: float, value: float, frame: Frame) -> Printed:
    onward = as_next(value, frame.scene.environment.decimals())
    return weight.times_sum(as_reward(reward) + discounted(onward, frame.scene.gamma, 1))


def _sum(terms: Sequence[Printed]) -> Printed:
    return reduce(add, terms if len(terms) <= _MOST_TERMS else [*terms[:_MOST_TERMS], LEFT_OUT])
