"""n-step TD (Sutton and Barto, section 7.1)."""

from tdsim.model.arrays import Floats
from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import ORDINARY, WEIGHTED, correction
from tdsim.model.learning.memory import Memory, compare, update, value
from tdsim.model.notation.formula import Update, Working, as_next, discounted, reward_sum
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, INITIAL, UPDATES, N
from tdsim.model.processes.tape import Episode

_FEW_TERMS = 8  # up to so many, the plain sum is the quicker


@compilable
def n_step_td(episode: Episode, memory: Memory) -> None:
    """V(S_t) ← V(S_t) + α [R_{t+1} + … + γⁿ⁻¹ R_{t+n} + γⁿ V(S_{t+n}) − V(S_t)].

    The update for time t is made at step t + n, or when the episode ends if that is sooner.
    """
    S, R = episode.states, episode.rewards
    T, n = len(S) - 1, memory.settings.n
    rewards, discounts = memory.reward_sums, memory.discounts

    sum_rewards(R, n, discounts, rewards)
    for t in range(T):
        horizon = min(t + n, T)
        scale, weight = correction(memory.importance, t, horizon, T)
        later = value(memory, S[horizon])
        target = scale * (rewards[t] + discounts[horizon - t] * later)
        error = compare(memory, episode, t, target, now=horizon, bootstrap=later, weight=weight)
        update(memory, S[t], error, weight)


@compilable
def sum_rewards(R: Floats, n: int, discounts: Floats, sums: Floats) -> None:
    """sums[t] ← R_{t+1} + … + γⁿ⁻¹ R_{t+n}, or up to R_T."""
    if n > _FEW_TERMS:
        _sum_in_two_parts(R, n, discounts, sums)
        return
    for t in range(len(R) - 1):
        sums[t] = R[t + 1]
    for k in range(1, min(n, len(R) - 1)):
        discount, later = discounts[k], R[k + 1 :]
        for t in range(len(later)):
            sums[t] += discount * later[t]


@compilable
def _sum_in_two_parts(R: Floats, n: int, discounts: Floats, sums: Floats) -> None:
    """At the same cost for any n.

    Time is split at the multiples of n. A sum is then a part up to the next split and a part beyond
    it, and each part takes one term more than its neighbour. Sliding a single sum along would
    subtract and divide by γ, and its rounding errors would grow without bound.
    """
    T, gamma = len(R) - 1, discounts[1]
    for start in range(0, T, n):
        split = min(start + n, T)
        before = beyond = 0.0
        for t in range(split, start, -1):
            sums[t - 1] = before = R[t] + gamma * before
        for t in range(start + 1, split):
            if t + n <= T:
                beyond += discounts[t + n - split - 1] * R[t + n]
            sums[t] += discounts[split - t] * beyond


def show_target(shown: Update, later: str = "V(S_{{{0}}})") -> Working:
    t = shown.time
    n = min(shown.settings.n, shown.episode.steps - t)
    rewards = [f"R_{{{t + 1}}}", "…"][:n]
    power = f"^{{{n}}}" if n > 1 else ""
    bootstrap = discounted(as_next(shown.bootstrap, shown.decimals), shown.settings.gamma, n)
    symbols = f"{' + '.join(rewards)} + γ{power} {later.format(t + n)}"
    return Working(symbols, reward_sum(shown, n) + bootstrap, f"_{{{t}}}")


def pseudocode(box: Box) -> Pseudocode:
    G = box.scaled("G")
    return (
        Line(f"  Follow {box.followed}, a step at a time", When.STEP),
        Line("  For each time $t$, at step $t + n$ or the end if sooner:", When.ERROR),
        box.if_corrected("    $W ← ρ_{t} … ρ_{t+n−1}$, each $π / b$"),
        Line("    $G ← R_{t+1} + … + γ^{n−1} R_{t+n} + γ^{n} V(S_{t+n})$", When.ERROR),
        box.update(f"[{G} − V(S_{{t}})]", "_{t}"),
        box.apply_sums(),
    )


ALGORITHM = SamplingAlgorithm(
    name="n-step",
    title="n-step TD",
    short_titles=("n-step",),
    description="Moves a state towards n rewards plus the estimate n steps on.",
    parameters=(ALPHA, N, INITIAL, UPDATES),
    pseudocode=pseudocode,
    corrections=(WEIGHTED, ORDINARY),
    learn=n_step_td,
    show_target=show_target,
    waits_for="step {n}: its first target needs {n} rewards",
)
