"""Q-learning on the cliff in rlax and JAX, in float64, in each of the ways that might be quickest.

A run is one scan over a fixed number of steps. Its uniforms are drawn beforehand, within the time,
and serve every α. It measures rewards alone, and no error.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import rlax

jax.config.update("jax_enable_x64", True)


def one_run(alpha, draws, epsilon, following, rewards, start):
    """The rewards earned and the episodes finished."""
    end, actions = following.shape

    def step(memory, draws):
        Q, state, earned, episodes = memory
        best = Q[state] == Q[state].max()
        allowed = (best | (draws[0] < epsilon)).cumsum()
        action = (allowed <= draws[1] * allowed[-1]).sum()
        reward, to = rewards[state, action], following[state, action]
        delta = rlax.q_learning(Q[state], action, reward, 1.0, Q[to])
        Q = Q.at[state, action].add(alpha * delta)
        return (Q, jnp.where(to == end, start, to), earned + reward, episodes + (to == end)), None

    return jax.lax.scan(step, (jnp.zeros((end + 1, actions)), start, 0.0, 0), draws)[0][2:]


@partial(jax.jit, static_argnums=(0, 1, 2))
def many_runs(batch, runs, steps, key, alphas, *problem):
    draws = jax.random.uniform(key, (runs, steps, 2), jnp.float32)

    def one(pair):
        return one_run(alphas[pair // runs], draws[pair % runs], *problem)

    totals = jax.lax.map(one, jnp.arange(len(alphas) * runs), batch_size=batch)
    return jnp.array(totals).reshape(2, len(alphas), runs).sum(axis=-1)


def layouts(cliff, alphas, epsilon, runs, steps):
    """By name, functions that return each α's summed rewards and episodes."""
    process, cores = cliff.decisions, os.cpu_count()
    by_pair = np.argsort(process.rows.pair)[:-1].reshape(cliff.end, -1)
    tables = process.target[by_pair], process.rows.reward[by_pair], process.starts.argmax()
    problem = jax.device_put((np.array(alphas), epsilon, *tables))

    def on_all_cores(batch):
        def share(core):
            count = len(range(core, runs, cores))
            return np.asarray(many_runs(batch, count, steps, jax.random.key(core), *problem))

        with ThreadPoolExecutor(cores) as pool:
            return sum(pool.map(share, range(cores)))

    batches = {"runs in turn": None, "batches of 50": 50, "batches of 100": 100, "all at once": 950}
    return {name: partial(on_all_cores, batch) for name, batch in batches.items()}
