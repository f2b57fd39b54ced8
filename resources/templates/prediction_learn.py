"""Your own learning algorithm. Change `learn`, save, and tdsim shows the result.

In the app:     Edit ▸ Check my algorithm, then pick the method that this is meant to be.
In a terminal:  tdsim check my_algorithm.py --algorithm td0
"""

STATES = "names"  # or "numbers": states are then integers, and `values` is a NumPy array


def learn(values, episode, parameters):
    """Learn from one episode, by changing `values` (or by returning the new ones).

    values      A dict from each state's name to its estimate.
    episode     A list of steps, each (state, reward, next_state). `next_state` is None where the
                episode ends, and the end is worth 0. If the last step has a `next_state`, the
                episode was cut off there: bootstrap from it, or, for Monte-Carlo, learn nothing.
    parameters  .gamma, and whichever of .alpha, .lam, .n, .visits, .trace and .updates the
                method uses. .alpha is a number, or a text such as "1/N" or "1/sqrt(N)": then
                the step size is 1 / N ** parameters.power, where N counts the state's visits.
                .memory is a dict that is yours to keep things in from one episode to the next.
    """
    # This is TD(0). Turn it into Monte-Carlo, n-step TD or TD(λ), and choose that method on
    # the learner's card, or with --algorithm: only then does `parameters` have .n or .lam.
    for state, reward, next_state in episode:
        next_value = 0 if next_state is None else values[next_state]
        delta = reward + parameters.gamma * next_value - values[state]
        values[state] += parameters.alpha * delta
