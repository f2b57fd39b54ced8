"""The λ-return algorithm: the forward view (Sutton and Barto, section 12.1).

The book calls it off-line because it waits for the episode's end. It then applies its updates in
order, which is `online` here; `offline` sums them.
"""

from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.memory import Memory, compare, update, value
from tdsim.model.notation.formula import (
    Update,
    Working,
    as_brief,
    as_figure,
    as_next,
    as_reward,
    one_step_target,
)
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.notation.terms import Term
from tdsim.model.parameters import ALPHA, FINAL_UPDATES, INITIAL, LAMBDA
from tdsim.model.processes.tape import Episode


@compilable
def lambda_return(episode: Episode, memory: Memory) -> None:
    """V(S_t) ← V(S_t) + α [G_t − V(S_t)], where G_t = R_{t+1} + γ [(1 − λ) V(S_{t+1}) + λ G_{t+1}].

    This recursion gives the n-step return the weight (1 − λ) λⁿ⁻¹, and the longest all the rest.
    """
    S, R, G = episode.states, episode.rewards, memory.returns
    T, gamma, lam = len(S) - 1, memory.settings.gamma, memory.settings.lam

    G[T] = later = value(memory, S[T])
    for t in range(T, 0, -1):
        G[t - 1] = later = R[t] + gamma * ((1 - lam) * value(memory, S[t]) + lam * later)

    for t in range(T):
        error = compare(memory, episode, t, G[t], now=T, bootstrap=G[t + 1])
        update(memory, S[t], error, 1.0)


def show_target(shown: Update) -> Working:
    t, (S, R) = shown.time, shown.episode
    if t + 1 == shown.episode.steps:
        return one_step_target(shown)
    gamma, lam = shown.settings.gamma, shown.settings.lam
    estimate = as_next(shown.starting_values[S[t + 1]], shown.decimals)
    later = as_figure(shown.bootstrap, shown.decimals).standing_for(Term.REWARD)
    blend = as_brief(1 - lam) * estimate + as_brief(lam) * later
    numbers = as_reward(R[t + 1]) + as_brief(gamma).times_sum(blend)
    return Working(f"R + γ [(1 − λ) V(S′) + λ G^{{λ}}_{{{t + 1}}}]", numbers)


def pseudocode(box: Box) -> Pseudocode:
    return (
        box.play_out(),
        Line("  For each time $t$, backwards from $T − 1$:", When.ERROR),
        Line("    $G^{λ}_{t} ← R_{t+1} + γ [(1 − λ) V(S_{t+1}) + λ G^{λ}_{t+1}]$", When.ERROR),
        box.each_visit(),
        box.update("[G^{λ}_{t} − V(S_{t})]", "_{t}"),
        box.apply_sums(),
    )


ALGORITHM = SamplingAlgorithm(
    name="lambda-return",
    title="λ-return",
    description="Moves a state towards a blend of all its n-step returns: the forward view.",
    parameters=(ALPHA, LAMBDA, INITIAL, FINAL_UPDATES),
    pseudocode=pseudocode,
    learn=lambda_return,
    show_target=show_target,
    forward_view=True,
    waits_for="the episode to end: its target blends returns of every length",
)
