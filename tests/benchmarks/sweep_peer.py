"""The TD(λ) sweep in rlax and JAX, in float64, laid out in each of the ways that might be quickest.

Every layout gets its episodes ready-made, keeps one trace for all α of a λ, and uses all cores.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import rlax

jax.config.update("jax_enable_x64", True)


def learn_step(step, alphas, lambdas, gamma, values, traces):
    """values[state, λ, α] and traces[state, λ]. The last state is the end."""
    state, reward, following = step
    td_errors = jax.vmap(jax.vmap(rlax.td_learning, (0, None, None, 0)), (0, None, None, 0))
    delta = td_errors(values[state], reward, gamma, values[following])
    traces = gamma * lambdas * traces + (jnp.arange(len(traces)) == state)[:, None]
    return values + traces[:, :, None] * (alphas * delta), traces


def one_run(steps, bounds, alphas, lambdas, gamma, truth):
    """The mean error, from 0. Episode k is steps `bounds[k]` up to `bounds[k + 1]`."""
    places = len(truth) + 1

    def step(t, memory):
        return learn_step([each[t] for each in steps], alphas, lambdas, gamma, *memory)

    def episode(values, span):
        values, _ = jax.lax.fori_loop(*span, step, (values, jnp.zeros((places, len(lambdas)))))
        return values, jnp.sqrt(jnp.square(values[:-1] - truth[:, None, None]).mean(axis=0))

    values = jnp.zeros((places, len(lambdas), len(alphas)))
    return jax.lax.scan(episode, values, (bounds[:-1], bounds[1:]))[1].mean(axis=0)


@jax.jit
def runs_in_turn(steps, bounds, *problem):
    """No padding: only the settings are vectorised."""
    return jax.lax.map(lambda own: one_run(steps, own, *problem), bounds)


@jax.jit
def runs_together(steps, bounds, *problem):
    """Each episode lasts as long as the longest of any run."""
    return jax.vmap(lambda own: one_run(steps, own, *problem))(bounds)


@jax.jit
def runs_end_to_end(padded, alphas, lambdas, gamma, truth):
    """Runs are vectorised too, each as one sequence of steps, padded to the longest run."""
    places = len(truth) + 1

    def step(memory, step):
        values, traces = learn_step(step, alphas, lambdas, gamma, *memory[:2])
        ended = (step[2] == len(truth)) & (step[0] != len(truth))
        error = jnp.sqrt(jnp.square(values[:-1] - truth[:, None, None]).mean(axis=0))
        traces = traces * (step[2] != len(truth))
        return (values, traces, memory[2] + jnp.where(ended, error, 0), memory[3] + ended), None

    def run(steps):
        values = jnp.zeros((places, len(lambdas), len(alphas)))
        memory = (values, values[..., 0], values[0], 0)
        (*_, total, episodes), _ = jax.lax.scan(step, memory, steps)
        return total / episodes

    return jax.vmap(run)(padded)


def layouts(runs, alphas, lambdas, gamma, truth):
    """By name, functions that return the mean error [λ, α] of `runs`, each a list of episodes."""
    problem = jax.device_put((np.array(alphas), np.array(lambdas), float(gamma), truth))
    cores = os.cpu_count()
    shares = [runs[core::cores] for core in range(cores)]

    def steps_of(episodes):
        columns = zip(*((S[:-1], R[1:], S[1:]) for S, R in episodes), strict=True)
        states, rewards, following = map(np.concatenate, columns)
        return states.astype(np.int32), rewards, following.astype(np.int32)

    def flat(share):
        episodes = [episode for run in share for episode in run]
        ends = np.cumsum([0, *(episode.steps for episode in episodes)])
        bounds = np.lib.stride_tricks.sliding_window_view(ends, len(share[0]) + 1)[:: len(share[0])]
        return steps_of(episodes), bounds

    def padded(share):
        steps = [steps_of(run) for run in share]
        longest = max(len(states) for states, _, _ in steps)
        return (
            tuple(
                np.array([np.pad(c, (0, longest - len(c)), constant_values=fill) for c in column])
                for column, fill in zip(
                    zip(*steps, strict=True), (len(truth), 0, len(truth)), strict=True
                )
            ),
        )

    def on_all_cores(function, inputs):
        with ThreadPoolExecutor(cores) as pool:
            errors = pool.map(lambda given: np.asarray(function(*given, *problem)), inputs)
            return np.concatenate(list(errors)).mean(axis=0)

    return {
        name: partial(on_all_cores, function, jax.device_put([lay_out(each) for each in shares]))
        for name, function, lay_out in (
            ("vmap over settings, runs in turn", runs_in_turn, flat),
            ("vmap over settings and runs, by episode", runs_together, flat),
            ("vmap over settings and runs, padded", runs_end_to_end, padded),
        )
    }
