"""Monte-Carlo prediction (Sutton and Barto, section 5.1 and equation 6.1)."""

from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import (
    ORDINARY,
    PER_DECISION,
    WEIGHTED,
    correction,
    per_decision,
)
from tdsim.model.learning.memory import Memory, compare, terminated, update
from tdsim.model.notation.formula import Update, Working, reward_sum
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, FINAL_UPDATES_OR_BATCH, INITIAL, VISITS
from tdsim.model.processes.tape import Episode


@compilable
def monte_carlo(episode: Episode, memory: Memory) -> None:
    """V(S_t) ← V(S_t) + α [G_t − V(S_t)], where G_t = R_{t+1} + γ G_{t+1}."""
    if not terminated(episode, memory):
        return  # a cut-off episode has no return
    S, R, G = episode.states, episode.rewards, memory.returns
    T, gamma = len(S) - 1, memory.settings.gamma

    later = 0.0
    for t in range(T, 0, -1):
        G[t - 1] = later = per_decision(memory.importance, t - 1) * (R[t] + gamma * later)

    for t in range(T):
        if not memory.sure_to_end[S[t]]:
            continue  # the episodes that do end from here are a biased sample
        if memory.settings.first_visit and memory.visited[S[t]]:
            continue
        scale, weight = correction(memory.importance, t, T, T)
        error = compare(memory, episode, t, scale * G[t], now=T, bootstrap=0.0, weight=weight)
        update(memory, S[t], error, weight)


def show_target(shown: Update) -> Working:
    t = shown.time
    return Working(f"G_{{{t}}}", reward_sum(shown, shown.episode.steps - t), f"_{{{t}}}")


def pseudocode(box: Box) -> Pseudocode:
    if box.batch:
        return batch_pseudocode(box)
    finding_return: Pseudocode = (
        box.if_corrected("    $W ← ρ_{t} … ρ_{T−1}$, each $π / b$"),
        Line("    $G_{t} ← R_{t+1} + γ R_{t+2} + … + γ^{T−t−1} R_{T}$", When.ERROR),
    )
    if box.correction == PER_DECISION:
        recursion = "    $G_{t} ← ρ_{t} [R_{t+1} + γ G_{t+1}]$, with $ρ = π / b$"
        finding_return = (Line(recursion, When.ERROR),)
    G = box.scaled("G_{t}")
    return (
        box.play_out(),
        box.each_visit(),
        *finding_return,
        box.update(f"[{G} − V(S_{{t}})]", "_{t}"),
        box.apply_sums(),
    )


def batch_pseudocode(box: Box) -> Pseudocode:
    visit = "first visit" if box.first_visit else "visit"
    fitting = "For all $s$: $V(s) ←$ the mean of its returns"
    if box.features:
        fitting = "$w ←$ the least-squares fit to the returns"
    return (
        box.play_out(),
        Line(f"  Keep the return $G$ that followed each {visit}", When.END),
        Line(f"  {fitting}", When.END),
        box.batch_correction(),
    )


ALGORITHM = SamplingAlgorithm(
    name="mc",
    title="Monte-Carlo",
    short_titles=("MC",),
    description="Moves each visited state towards the return that followed it.",
    parameters=(ALPHA, INITIAL, VISITS, FINAL_UPDATES_OR_BATCH),
    pseudocode=pseudocode,
    needs_returns=True,
    corrections=(WEIGHTED, ORDINARY, PER_DECISION),
    learn=monte_carlo,
    show_target=show_target,
    waits_for="the episode to end: only then is the return known",
)
