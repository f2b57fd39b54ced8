"""What the Python interface hands back. Arrays are means over runs; a diverged number is NaN."""

from dataclasses import dataclass, field
from numbers import Integral

import numpy as np

from tdsim.engine.study.result import Columns, Result
from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import InputError, NoAnswerError
from tdsim.model.learning.learner import Learner
from tdsim.model.processes import numbering

ActionValues = dict[str, dict[str, float]]  # by state, then action


@dataclass(frozen=True, repr=False)
class Run(Result):
    """One learner's final values, and its error along the way."""

    states: tuple[str, ...]
    values: Floats  # [state], after the last episode
    true_values: Floats | None
    rms_error: Floats | None  # after 0, 1, … episodes
    diverged_runs: int
    first_divergence: int | None  # the earliest episode at which any run diverged
    why_no_error: str  # if there are no true values
    why_left_out: str  # if Monte-Carlo could not use some episodes or estimate some states
    weights: Floats | None = field(default=None, kw_only=True)  # [feature], if there are any
    weighted_error: bool = field(default=False, kw_only=True)  # by each state's share of visits

    @property
    def by_name(self) -> dict[str, float]:
        return numbering.by_name(self.environment, self.values)

    @property
    def by_number(self) -> Floats:
        """V[state] in Gymnasium's indexing, with 0 for terminal states."""
        return numbering.by_number(self.environment, self.values)

    def __getitem__(self, state: str | int) -> float:
        """By name, or by number as in `by_number`."""
        if not isinstance(state, str):
            return float(self.by_number[state])
        if state not in self.states:
            raise InputError(f"there is no state {state!r:.60}")
        return float(self.values[self.states.index(state)])

    def __contains__(self, state: object) -> bool:
        """Without this, Python would look for it among the values."""
        numbered = isinstance(state, Integral) and 0 <= int(state) < len(self.by_number)
        return numbered or state in self.states

    def columns(self) -> Columns:
        truth = {} if self.true_values is None else {"true_value": self.true_values}
        return {"state": numbering.keys_of(self.states), "value": self.values, **truth}

    def _summary(self) -> str:
        assert self.scene
        said = f"{self.scene.learner.title} after episode {self.scene.position.episodes:,}"
        if self.diverged_runs:
            return f"{said}, diverged in {self.diverged_runs:,} of its runs"
        return said if self.rms_error is None else f"{said}, RMS error {self.rms_error[-1]:.4g}"


@dataclass(frozen=True, repr=False)
class ControlRun(Run):
    """`values` are the largest action values, the truth is optimal, and the error is over pairs."""

    action_values: ActionValues  # after the last episode
    policy: dict[str, list[str]]  # the best actions by those
    returns: Floats  # undiscounted, of episodes 1, 2, …
    steps: Floats  # likewise
    optimal_share: Floats | None  # of states whose greedy action is optimal, as `rms_error`
    cut_offs: int  # episodes, in all the runs

    @property
    def action_values_by_number(self) -> Floats:
        """Q[state, action] in Gymnasium's indexing."""
        return numbering.actions_by_number(self.environment, self.action_values)

    def columns(self) -> Columns:
        by_state = self.action_values.values()
        actions = dict.fromkeys(action for own in by_state for action in own)
        Q = {f"Q({a})": [own.get(a, np.nan) for own in by_state] for a in actions}
        return {**super().columns(), **Q, "greedy": [*map(", ".join, self.policy.values())]}


@dataclass(frozen=True, repr=False)
class ControlCurves(Result):
    """How several control learners fared with the same luck. Arrays are [learner, point]."""

    learners: tuple[Learner, ...]
    episodes: Ints  # [point]: after how many each point is measured
    rms_error: Floats
    standard_error: Floats  # of `rms_error`
    optimal_share: Floats
    returns: Floats  # of that episode; NaN before the first, like the next two
    steps: Floats
    false_starts: Floats  # the share of runs whose first action in it was not optimal
    diverged_runs: Ints  # [learner]

    def columns(self) -> Columns:
        names = "rms_error", "standard_error", "optimal_share", "returns", "steps", "false_starts"
        return _by_learner_and_point(self, names)


@dataclass(frozen=True, repr=False)
class Curves(Result):
    """How several learners fared on the same episodes. Without true values, errors are NaN."""

    learners: tuple[Learner, ...]
    states: tuple[str, ...]
    episodes: Ints  # [point]: after how many each point is measured
    rms_error: Floats  # [learner, point]
    standard_error: Floats  # of `rms_error`; NaN for a single run
    bias_squared: Floats  # [learner, point], the mean over states
    variance: Floats  # likewise; with `bias_squared` it makes the mean squared error
    values: Floats  # [learner, point, state]
    state_bias_squared: Floats  # [learner, point, state]
    state_variance: Floats  # [learner, point, state]
    diverged_runs: Ints  # [learner]
    why_left_out: str  # as in `Run`

    def columns(self) -> Columns:
        names = "rms_error", "standard_error", "bias_squared", "variance"
        return _by_learner_and_point(self, names)


@dataclass(frozen=True, repr=False)
class Sweep(Result):
    """One method over a grid: a row for each λ or n, and a column for each α."""

    learners: tuple[tuple[Learner, ...], ...]
    rms_error: Floats  # [row, column]: the mean over episodes 1, 2, …
    standard_error: Floats  # NaN for a single run
    diverged_runs: Ints
    why_no_error: str  # if there are no true values, and so every error is NaN
    why_left_out: str  # as in `Run`

    def columns(self) -> Columns:
        options = [learner.options for row in self.learners for learner in row]
        swept = (name for name in ("epsilon", "lambda", "n", "alpha") if name in options[0])
        measures = "rms_error", "standard_error", "diverged_runs"
        return {name: [each[name] for each in options] for name in swept} | {
            name: getattr(self, name).ravel() for name in measures
        }

    @property
    def alphas(self) -> Floats:
        """[column]; NaN for one that shrinks, and for a method without α."""
        alphas = (learner.options.get("alpha") for learner in self.learners[0])
        return np.array([a if isinstance(a, float) else np.nan for a in alphas])

    @property
    def lookaheads(self) -> Floats:
        """[row]: λ or n; NaN for a method with neither."""
        options = (row[0].options for row in self.learners)
        return np.array([each.get("lambda", each.get("n", np.nan)) for each in options], float)

    @property
    def best(self) -> Learner:
        """The setting with the least error."""
        why_none = self.why_no_error or "no setting has an error to compare"
        return self._least(self.rms_error, why_none)

    def _least(self, by_setting: Floats, why_none: str) -> Learner:
        if np.isnan(by_setting).all():
            raise NoAnswerError(why_none)
        row, column = divmod(int(np.nanargmin(by_setting)), len(self.learners[0]))
        return self.learners[row][column]


@dataclass(frozen=True, repr=False)
class ControlSweep(Sweep):
    """Its rows are for each ε with each λ or n."""

    returns: Floats  # [row, column]: the mean over runs and episodes
    returns_standard_error: Floats

    def columns(self) -> Columns:
        measures = "returns", "returns_standard_error"
        return super().columns() | {name: getattr(self, name).ravel() for name in measures}

    @property
    def best(self) -> Learner:
        """The setting with the greatest return."""
        return self._least(-self.returns, "no setting has a return to compare")


@dataclass(frozen=True)
class Fits:
    """How closely some features can fit the true values. Arrays are by state."""

    best_fit: Floats
    td_fixed_point: Floats
    visit_shares: Floats  # μ
    best_fit_error: float  # the root of the μ-weighted squared error
    td_fixed_point_error: float
    features: Floats  # [state, feature]


def _by_learner_and_point(curves: Curves | ControlCurves, names: tuple[str, ...]) -> Columns:
    labels = [
        f"{each.title}: {', '.join(each.phrase(n) for n in each.options if n != 'algorithm')}"
        for each in curves.learners
    ]
    return {
        "learner": np.array(labels, object).repeat(len(curves.episodes)),
        "episode": np.tile(curves.episodes, len(labels)),
        **{name: getattr(curves, name).ravel() for name in names},
    }
