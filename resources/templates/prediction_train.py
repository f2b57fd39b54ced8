"""Your own learning algorithm. Change `train`, save, and tdsim shows the result.

In the app:     Edit ▸ Check my algorithm, then pick the method that this is meant to be.
In a terminal:  tdsim check my_algorithm.py --algorithm td0
"""


def train(env, values, episodes, parameters):
    """Play so many episodes, and learn by changing `values`.

    env         As in Gymnasium: reset(), step(action), observation_space.n and action_space.
                The policy is part of it: its one action, 0, follows the policy.
    values      A NumPy array, V[state]. It has an entry for the terminal state too, which is not
                kept at 0 for you.
    parameters  .gamma, .alpha, and whichever of .lam, .n and others the method uses.
                .memory is a dict that is yours to keep things in, such as traces or counts.
    """
    # This is TD(0). Turn it into Monte-Carlo, n-step TD or TD(λ), and choose that method.
    for _ in range(episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            next_state, reward, terminated, truncated, _ = env.step(0)
            next_value = 0 if terminated else values[next_state]
            delta = reward + parameters.gamma * next_value - values[state]
            values[state] += parameters.alpha * delta
            state = next_state
