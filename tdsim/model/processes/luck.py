"""Luck for control, where episodes depend on the learner but the draws need not.

A draw is a pure function of the seed, the run, the episode, the step and its purpose. So learners
share their luck, and a history can be played again from any episode. Saved scenes depend on it.
"""

import numpy as np

from tdsim.model.compilable import compilable

OUTCOME, EXPLORE, ACTION, COIN, TIE_IN_TARGET = range(5)
_PURPOSES = 8

# The constants of SplitMix64 (Steele, Lea and Flood, 2014).
_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR, _SECOND_FACTOR = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@compilable
def luck_of(seed: int, run: int, episode: int) -> np.uint64:
    """What all of an episode's draws are made from."""
    return split_mix(split_mix(split_mix(np.uint64(0), seed), run), episode)


@compilable
def draw(luck: np.uint64, step: int, purpose: int) -> float:
    """A number from [0, 1)."""
    return float(np.int64(split_mix(luck, step * _PURPOSES + purpose) >> np.uint64(11))) * 2.0**-53


@compilable
def split_mix(state: np.uint64, place: int) -> np.uint64:
    """Output number `place`, from 0, of a generator in this state. Products are meant to wrap."""
    bits = state + np.uint64(place + 1) * _STRIDE
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_FACTOR
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_FACTOR
    return bits ^ (bits >> np.uint64(31))
