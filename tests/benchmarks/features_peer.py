"""Figure 9.2's sweep in rlax and JAX, in float64, laid out in the ways that might be quickest.

Every layout gets its episodes ready-made, measures the error over groups and not states, and uses
all cores.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import rlax

jax.config.update("jax_enable_x64", True)


def learn_step(weights, alphas, group, rewards, later):
    """weights[group, α] of one n. The last group is the end."""
    td_errors = jax.vmap(rlax.td_learning, (0, None, None, 0))
    return weights.at[group].add(alphas * td_errors(weights[group], rewards, 1.0, weights[later]))


def error_of(weights, means, floor):
    return jnp.sqrt(jnp.square(weights[:-1] - means[:, None]).mean(axis=0) + floor)


def one_run(steps, bounds, alphas, means, floor):
    def step(t, weights):
        return learn_step(weights, alphas, *(each[t] for each in steps))

    def episode(weights, span):
        weights = jax.lax.fori_loop(*span, step, weights)
        return weights, error_of(weights, means, floor)

    weights = jnp.zeros((len(means) + 1, len(alphas)))
    return jax.lax.scan(episode, weights, (bounds[:-1], bounds[1:]))[1].mean(axis=0)


@jax.jit
def all_in_turn(steps, bounds, *problem):
    def one_n(own):
        return jax.lax.map(lambda run: one_run(own, run, *problem), bounds)

    return jax.lax.map(one_n, steps).swapaxes(0, 1)


@jax.jit
def runs_in_turn(steps, bounds, *problem):
    groups, *by_n = steps
    every_n = jax.vmap(lambda own, run: one_run((groups[0], *own), run, *problem), (0, None))
    return jax.lax.map(lambda run: every_n(by_n, run), bounds)


@jax.jit
def runs_together(steps, bounds, *problem):
    """Each episode lasts as long as the longest of any run."""

    def one_n(own):
        return jax.vmap(lambda run: one_run(own, run, *problem))(bounds)

    return jax.lax.map(one_n, steps).swapaxes(0, 1)


def layouts(runs, alphas, lookaheads, truth, groups):
    """By name, functions that return the mean error [n, α] of `runs`, each a list of episodes."""
    by_group, cores = truth.reshape(groups, -1), os.cpu_count()
    problem = jax.device_put((np.array(alphas), by_group.mean(axis=1), by_group.var(axis=1).mean()))

    @partial(jax.jit, static_argnums=0)
    def learn(layout, episodes, bounds, *problem):
        """Each step's group, sum of n rewards (γ is 1) and group n steps on; and then the sweep."""
        states, rewards, times, ends = episodes
        group, sums = states // by_group.shape[1], rewards.cumsum()
        horizons = jnp.minimum(times + jnp.array(lookaheads)[:, None], ends)
        own = jnp.broadcast_to(group[times], horizons.shape)
        return layout((own, sums[horizons] - sums[times], group[horizons]), bounds, *problem)

    def flat(share):
        episodes = [episode for run in share for episode in run]
        states, rewards = map(np.concatenate, zip(*episodes, strict=True))
        steps = np.array([episode.steps for episode in episodes])
        lasts, ends = np.cumsum(steps + 1) - 1, np.cumsum([0, *steps])
        times = np.delete(np.arange(len(states)), lasts)
        bounds = np.lib.stride_tricks.sliding_window_view(ends, len(share[0]) + 1)[:: len(share[0])]
        return (states.astype(np.int32), rewards, times, np.repeat(lasts, steps)), bounds

    def on_all_cores(function, inputs):
        with ThreadPoolExecutor(cores) as pool:
            errors = pool.map(lambda given: np.asarray(learn(function, *given, *problem)), inputs)
            return np.concatenate(list(errors)).mean(axis=0)

    inputs = jax.device_put([flat(runs[core::cores]) for core in range(cores)])
    return {
        "vmap over α": partial(on_all_cores, all_in_turn, inputs),
        "vmap over α and n": partial(on_all_cores, runs_in_turn, inputs),
        "vmap over α and runs": partial(on_all_cores, runs_together, inputs),
    }
