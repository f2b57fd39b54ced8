"""Your own learning algorithm. Change `update`, save, and tdsim shows the result.

In the app:     Edit ▸ Check my algorithm, then pick the method that this is meant to be.
In a terminal:  tdsim check my_algorithm.py --algorithm td0
"""

STATES = "numbers"  # or "names": `values` is then a dict, and the terminal state is None


def update(values, state, reward, next_state, terminated, parameters):
    """Learn from one transition, by changing `values` (or by returning the new estimate).

    values      A NumPy array, V[state]. It has an entry for the terminal state too, which is not
                kept at 0 for you.
    terminated  True if `next_state` is terminal, and so is worth 0.
    parameters  .gamma, .alpha, and whichever of .lam, .n and others the method uses.
                .memory is a dict that is yours to keep things in, such as traces or counts.
                .step counts the episode's steps from 0.
    """
    # This is TD(0). Turn it into TD(λ), and choose that method.
    next_value = 0 if terminated else values[next_state]
    delta = reward + parameters.gamma * next_value - values[state]
    values[state] += parameters.alpha * delta
