"""Your own learning algorithm. Change `train`, save, and tdsim shows the result.

In the app:     Edit ▸ Check my algorithm, then pick the method that this is meant to be.
In a terminal:  tdsim check my_algorithm.py --algorithm q-learning
"""

import numpy as np


def train(env, values, episodes, parameters):
    """Play so many episodes, and learn by changing `values`.

    env         As in Gymnasium: reset(), step(action), observation_space.n and action_space.
                Your actions are recorded, and tdsim's method learns from the same ones.
    values      A NumPy array, Q[state, action]. It has a row for the terminal state too, which is
                not kept at 0 for you. An action that a state lacks is worth -inf.
    parameters  .gamma, .alpha, .epsilon, and whichever of .lam, .n and others the method uses.
                .memory is a dict that is yours to keep things in, such as traces or counts.
    """
    # This is Q-learning. Turn it into Sarsa or Sarsa(λ), and choose that method.
    for _ in range(episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            if np.random.random() < parameters.epsilon:
                action = env.action_space.sample()
            else:
                action = np.random.choice(np.flatnonzero(values[state] == values[state].max()))
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_value = 0 if terminated else values[next_state].max()
            delta = reward + parameters.gamma * next_value - values[state, action]
            values[state, action] += parameters.alpha * delta
            state = next_state
