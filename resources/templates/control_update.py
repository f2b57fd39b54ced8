"""Your own learning algorithm. Change `update`, save, and tdsim shows the result.

In the app:     Edit ▸ Check my algorithm, then pick the method that this is meant to be.
In a terminal:  tdsim check my_algorithm.py --algorithm q-learning
"""

STATES = "numbers"  # or "names": `values` is then a dict, and the terminal state is None


def update(values, state, action, reward, next_state, next_action, terminated, parameters):
    """Learn from one transition, by changing `values` (or by returning the new estimate).

    values      A NumPy array, Q[state, action]. It has a row for the terminal state too, which is
                not kept at 0 for you. An action that a state lacks is worth -inf.
    terminated  True if `next_state` is terminal, and so is worth 0.
    parameters  .gamma, .alpha, .epsilon, and whichever of .lam, .n and others the method uses.
                .memory is a dict that is yours to keep things in, such as traces or counts.
                .step counts the episode's steps from 0.
    """
    # This is Q-learning. Turn it into Sarsa or Expected Sarsa, and choose that method.
    next_value = 0 if terminated else values[next_state].max()
    delta = reward + parameters.gamma * next_value - values[state, action]
    values[state, action] += parameters.alpha * delta
