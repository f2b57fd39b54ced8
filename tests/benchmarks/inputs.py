"""Writes users' files of any size, from a seed."""

import numpy as np
import pandas as pd


def steps(rows, seed):
    """Episodes of 20 steps among 500 states and 3 actions, with another reward on every row."""
    random, times = np.random.default_rng(seed), np.arange(rows)
    states = np.char.add("s", random.integers(500, size=rows + 1).astype(str))
    return pd.DataFrame(
        {
            "episode": times // 20,
            "state": states[:-1],
            "action": random.integers(3, size=rows),
            "reward": random.normal(size=rows).round(6),
            "next_state": states[1:],
            "terminated": times % 20 == 19,
        }
    )


def write_steps(path, rows, seed=0):
    write = pd.DataFrame.to_excel if path.suffix == ".xlsx" else pd.DataFrame.to_csv
    write(steps(rows, seed), path, index=False)
    return path


def write_typed(path, rows, seed=0):
    table = steps(rows, seed)
    pairs = (table.state + " → " + table.reward.astype(str)).to_numpy().reshape(-1, 20)
    path.write_text("\n".join(" → ".join(line) for line in pairs), encoding="utf-8")
    return path


def write_process(path, states, seed=0, actions=4, outcomes=5):
    """Each action leads to a few random states, and ends the episode with chance 0.02."""
    random, rows = np.random.default_rng(seed), states * actions * (outcomes + 1)
    pair, last = np.arange(rows) // (outcomes + 1), np.arange(rows) % (outcomes + 1) == outcomes
    targets = np.char.add("s", random.integers(states, size=rows).astype(str))
    table = {
        "state": np.char.add("s", (pair // actions).astype(str)),
        "action": np.char.add("a", (pair % actions).astype(str)),
        "next_state": np.where(last, "end", targets),
        "probability": np.where(last, 0.02, 0.98 / outcomes),
        "reward": random.normal(size=rows).round(3),
    }
    pd.DataFrame(table).to_csv(path, index=False)
    return path


def write_matrix(path, states, seed=0):
    """A full transition matrix with a column of rewards. The last state is the end."""
    random, names = np.random.default_rng(seed), [f"s{i}" for i in range(states)]
    chances = random.multinomial(10_000, np.full(states, 1 / states), size=states) / 10_000
    chances[-1] = np.arange(states) == states - 1
    table = pd.DataFrame(chances, index=names, columns=names)
    table.assign(reward=[*random.integers(-5, 5, states - 1), 0]).to_csv(path)
    return path


def write_class(path, students, seed=0):
    path.write_text("\n".join(f"u{seed}{i:05}" for i in range(students)), encoding="utf-8")
    return path
