"""The kinds of features, over states that lie along one axis or two (Sutton and Barto, 9.5).

Each takes the states' places, [state, axis], counted from 0, and gives x[state, feature].
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from tdsim.model.arrays import Floats, Ints
from tdsim.model.features.choice import FOURIER, GROUPS, POLYNOMIAL, TILES
from tdsim.model.limits import check_feature_count


def groups(places: Ints, sizes: Ints, count: int) -> Floats:
    """State aggregation: so many equal stretches along each axis."""
    return one_hot(places * count // sizes)


def tiles(places: Ints, sizes: Ints, width: int, tilings: int) -> Floats:
    """Each tiling is shifted by width/tilings from the last; on a second axis, by three times."""
    shift, layers = width * (2 * np.arange(len(sizes)) + 1), []
    for tiling in range(tilings):
        offset = tiling * shift % (width * tilings)
        layers.append(one_hot((places * tilings + offset) // (width * tilings)))
        check_feature_count(sum(layer.shape[1] for layer in layers))
    return np.hstack(layers)


def fourier(places: Ints, sizes: Ints, order: int) -> Floats:
    """cos(π c·s), with s scaled to end at 1."""
    features: Floats = np.cos(np.pi * ((places + 1) / sizes) @ _orders(order, len(sizes)).T)
    return features


def polynomial(places: Ints, sizes: Ints, order: int) -> Floats:
    """The product over the axes of s to the power c, with s scaled likewise."""
    powers = ((places + 1) / sizes)[:, None] ** _orders(order, len(sizes))
    features: Floats = powers.prod(axis=2)
    return features


def one_hot(keys: Ints) -> Floats:
    """A feature for each row of `keys` that occurs."""
    distinct, number = np.unique(keys, axis=0, return_inverse=True)
    features: Floats = 1.0 * (number.reshape(-1, 1) == np.arange(len(distinct)))
    return features


def _orders(order: int, axes: int) -> Ints:
    check_feature_count((order + 1) ** axes)
    return np.array(list(product(range(order + 1), repeat=axes)))


KINDS: dict[str, Callable[..., Floats]] = {
    GROUPS: groups,
    TILES: tiles,
    FOURIER: fourier,
    POLYNOMIAL: polynomial,
}
