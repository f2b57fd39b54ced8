"""The online λ-return algorithm (Sutton and Barto, section 12.4).

It learns the whole episode again after every step, so it is no learner here: only the forward view
that true online TD(λ) is compared with.
"""

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.processes.tape import Episode

LONGEST_EPISODE = 200  # steps; the work grows with their square


def online_lambda_return(
    episode: Episode, start: Floats, gamma: float, alpha: float, lam: float
) -> Floats:
    """V[h, s] after h = 0 … T steps. `start` includes the end's 0.

    At each horizon h, every S_t moves from the starting values towards its λ-return truncated at h.
    A return that bootstraps from S_k does so with the values that horizon k − 1 ended on.
    """
    S, R = episode.states.tolist(), episode.rewards.tolist()
    after = np.tile(start, (len(S), 1))
    bootstraps, G = [0.0] * len(S), [0.0] * len(S)

    for h in range(1, len(S)):
        G[h] = bootstraps[h] = float(after[h - 1, S[h]])
        for t in range(h - 1, -1, -1):
            G[t] = R[t + 1] + gamma * ((1 - lam) * bootstraps[t + 1] + lam * G[t + 1])

        V = start.tolist()
        for t in range(h):
            V[S[t]] += alpha * (G[t] - V[S[t]])
        after[h] = V
    return after
