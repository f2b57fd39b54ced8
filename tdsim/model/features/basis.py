"""The features that a learner's choice gives the states of an environment."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import NoAnswerError
from tdsim.model.features.choice import (
    GROUPS,
    OWN,
    TABLE,
    TILES,
    FeatureChoice,
    FeatureTable,
    Kind,
    kind_of,
)
from tdsim.model.features.kinds import KINDS
from tdsim.model.features.sparse import Features, of_entries, of_matrix
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import check_feature_count
from tdsim.model.parameters import WEIGHTED_ERROR, WEIGHTING
from tdsim.model.processes.drawings import Cards, Cells, Chain, NumberedCells, SignedCards, Trip
from tdsim.model.processes.environment import Environment

_VISITS_TO_LEARN = 10  # the τ of the book's equation 9.19
_MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class Basis:
    names: tuple[str, ...]
    matrix: Floats  # x[state, feature]

    @cached_property
    def sparse(self) -> Features:
        return of_matrix(self.matrix)

    @property
    def is_binary(self) -> bool:
        return bool((self.sparse.amount == 1).all())

    @property
    def suggested_alpha(self) -> float:
        """A round α at which an update moves a value by at most about a tenth of its error."""
        longest = np.square(self.matrix).sum(axis=1).max()
        return min(1.0, float(f"{1 / (_VISITS_TO_LEARN * longest):.1g}"))

    def fit(self, values: Floats) -> Floats:
        """The smallest weights whose squared error from these values is least."""
        if not values.any():
            return np.zeros(len(self.names))
        return np.linalg.lstsq(self.matrix, values)[0].astype(np.float64)


def chosen_features(environment: Environment, learner: Learner) -> FeatureChoice:
    """Unless a learner chooses, it has a table, or the features that come with starting weights."""
    if not learner.takes_features:
        return TABLE
    return learner.features or (OWN if environment.initial_weights else TABLE)


def has_features(environment: Environment, learner: Learner) -> bool:
    return chosen_features(environment, learner) != TABLE


def keeps_weights(environment: Environment, learner: Learner) -> bool:
    """A method that is written for features alone has one for each state, in place of a table."""
    always = learner.takes_features and learner.method.needs_features
    return always or has_features(environment, learner)


def weighs_error(environment: Environment, learners: Iterable[Learner], error: str | None) -> bool:
    """Whether these learners' errors are weighted by μ. Control has no fixed μ, so never there."""
    predicting = [learner for learner in learners if learner.method.task == PREDICTION]
    if error is not None:
        return WEIGHTING.check(error) == WEIGHTED_ERROR and bool(predicting)
    return any(has_features(environment, learner) for learner in predicting)


def basis_for(environment: Environment, learner: Learner) -> Basis | None:
    if keeps_weights(environment, learner):
        return basis_of(environment, chosen_features(environment, learner))
    return None


def initial_weights(environment: Environment, learner: Learner) -> Floats:
    choice = chosen_features(environment, learner)
    if choice == OWN and environment.initial_weights and learner.initial is None:
        return np.array(environment.initial_weights, np.float64)
    values = environment.initial_values(learner)
    return values if choice == TABLE else basis_of(environment, choice).fit(values)


@lru_cache(maxsize=8)
def basis_of(environment: Environment, choice: FeatureChoice) -> Basis:
    if isinstance(choice, FeatureTable):
        return _from_table(environment, choice)
    if choice == TABLE:
        return Basis(environment.states, np.eye(environment.end))
    if choice == OWN:
        if environment.own_features is None:
            raise NoAnswerError(f"{environment.title} has no features of its own")
        return _from_table(environment, environment.own_features)
    kind, (places, sheets) = kind_of(choice), _places(environment)
    matrix = KINDS[kind.name](places, places.max(axis=0) + 1, *kind.resolution)
    check_feature_count(matrix.shape[1] * (sheets.max() + 1))
    matrix = np.hstack([matrix * (sheets == sheet)[:, None] for sheet in range(sheets.max() + 1)])
    return Basis(tuple(str(number + 1) for number in range(matrix.shape[1])), matrix)


def usual_kind(environment: Environment, name: str) -> Kind:
    """The named kind, at a resolution that suits the environment; on 1,000 states, the book's."""
    places, _ = _places(environment)
    side, axes = int(places.max()) + 1, places.shape[1]
    if name == GROUPS:
        return Kind(name, (min(10, max(2, side // 3)),))
    if name == TILES:
        width = max(min(3, side), side // 5)
        return Kind(name, (width, min(width, 50)))
    return Kind(name, (min(5 if axes == 1 else 3, max(1, side // 2)),))


def for_actions(environment: Environment, basis: Basis, tables: int = 1) -> Features:
    """By pair: each action's name has its own copy of the features.

    Of several tables, the first is the mean of the others, which each have their own weights.
    """
    actions = environment.require_actions("features of actions")
    copy_of = {name: copy for copy, name in enumerate(dict.fromkeys(actions.names))}
    check_feature_count(size := len(copy_of) * len(basis.names))
    pairs, features = np.nonzero((basis.matrix != 0)[actions.state_of_pair])
    amounts = basis.matrix[actions.state_of_pair[pairs], features]
    features += np.array([copy_of[name] for name in actions.names])[pairs] * len(basis.names)
    if tables == 1:
        return of_entries(pairs, features, amounts, (actions.pairs, size))
    others = range(1, tables)
    parts = [(pairs, features + (t - 1) * size, amounts / len(others)) for t in others]
    parts += [(pairs + t * actions.pairs, features + (t - 1) * size, amounts) for t in others]
    pairs, features, amounts = map(np.concatenate, zip(*parts, strict=True))
    return of_entries(pairs, features, amounts, (tables * actions.pairs, len(others) * size))


def _from_table(environment: Environment, table: FeatureTable) -> Basis:
    row_of = {state.replace(" ", ""): row for row, state in enumerate(table.states)}
    row_of |= {state: row for row, state in enumerate(table.states)}
    rows = [row_of.get(s, row_of.get(s.replace(" ", ""), -1)) for s in environment.states]
    if missing := [repr(s) for s, row in zip(environment.states, rows, strict=True) if row < 0]:
        more = f" and {len(missing) - _MOST_NAMED:,} more" * (len(missing) > _MOST_NAMED)
        raise NoAnswerError(
            f"the features ({table.title}) miss the state{'s' * (len(missing) > 1)} "
            f"{', '.join(missing[:_MOST_NAMED])}{more}"
        )
    if not (matrix := table.matrix[rows]).any():
        raise NoAnswerError(f"the features ({table.title}) are 0 in every state")
    return Basis(table.names, matrix)


def _places(environment: Environment) -> tuple[Ints, Ints]:
    """[state, axis], and each state's sheet: soft and hard hands have features of their own."""
    drawing, states = environment.drawing, environment.states
    sheets = np.zeros(len(states), np.int64)
    if isinstance(drawing, Chain | Trip):
        places = np.arange(len(states))[:, None]
    elif isinstance(drawing, Cells):
        places = np.array(drawing.grid.cells)
    elif isinstance(drawing, NumberedCells):
        places = np.array([divmod(int(state), drawing.grid.columns) for state in states])
    elif isinstance(drawing, Cards | SignedCards):
        situations = np.array(drawing.situations, np.int64)
        places, sheets = situations[:, :2], situations[:, 2]
    elif all(re.fullmatch(r"-?[0-9]{1,9}", state) for state in states):
        places = np.array(states, np.int64)[:, None]
    else:
        raise NoAnswerError(
            f"the states of {environment.title} lie along no chain or grid, and are not numbered; "
            "give their features in a file"
        )
    return places - places.min(axis=0), sheets
