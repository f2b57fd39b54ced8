"""Your own learning algorithm. Change `learn`, save, and tdsim shows the result.

In the app:     Edit ▸ Check my algorithm, then pick the method that this is meant to be.
In a terminal:  tdsim check my_algorithm.py --algorithm q-learning
"""

STATES = "names"  # or "numbers": states are then integers, and `values` is a NumPy array


def learn(values, episode, parameters):
    """Learn from one episode, by changing `values`. tdsim's own learner chose its actions.

    values      A dict of dicts, Q[state][action].
    episode     A list of steps, each (state, action, reward, next_state, next_action).
                `next_state` is None where the episode ends, and the end is worth 0.
    parameters  .gamma, .alpha, .epsilon, and whichever of .lam, .n and others the method uses.
                .memory is a dict that is yours to keep things in, such as traces or counts.
    """
    # This is Q-learning. Turn it into Sarsa, Sarsa(λ) or Monte-Carlo control, and choose that.
    for state, action, reward, next_state, _next_action in episode:
        next_value = 0 if next_state is None else max(values[next_state].values())
        delta = reward + parameters.gamma * next_value - values[state][action]
        values[state][action] += parameters.alpha * delta
