from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsim.model.documents.presets import ALPHAS, PRESETS, STEPS
from tdsim.model.documents.study import Series, Study
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.lists import read_list, write_list
from tdsim.model.parameters import ALPHA, N

STUDY = PRESETS["figure-12.6"].study


@pytest.mark.parametrize(
    ("parameter", "given", "values"),
    [
        (ALPHA, "0.1,0.2, 1/n", (0.1, 0.2, "1/N")),
        (ALPHA, "0, 0.1, ..., 0.4, 0.6 … 1", (0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1)),
        (ALPHA, np.array([0.5, 0.25, 0.5]), (0.5, 0.25)),
        (ALPHA, 0.3, (0.3,)),
        (N, "1,2,4,...,32", (1, 2, 4, 8, 16, 32)),
        (N, "1,2,...,5", (1, 2, 3, 4, 5)),
    ],
)
def test_lists_are_read_as_people_write_them(parameter, given, values):
    assert read_list(parameter, given) == values


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (" , ", "empty"),
        ([], "empty"),
        ("0.1, 2", "from 0 to 1"),
        ("0.1, ..., 1", "two numbers before"),
        ("0, 0.1, ...", "after"),
        ("0, 0.3, ..., 1", "misses 1"),
        ("0.2, 0.1, ..., 1", "must rise"),
        ("0, 1e-12, ..., 1", "limit"),
    ],
)
def test_bad_lists_are_refused_with_their_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        read_list(ALPHA, given)


def test_long_progressions_are_written_with_dots():
    assert write_list(ALPHAS) == "0, 0.01, …, 0.1, 0.15, …, 1"
    assert write_list(STEPS) == "1, 2, 4, …, 512"


@given(st.sets(st.integers(0, 20), min_size=1), st.booleans())
def test_a_written_list_reads_back(twentieths, averaging):
    values = ("1/N",) * averaging + tuple(k / 20 for k in sorted(twentieths))
    assert read_list(ALPHA, write_list(values)) == values


def test_a_series_has_a_row_for_each_lookahead():
    series = Series(Learner("n-step", updates="offline"), [0.1, "0.2"], [1, 8])
    assert series.alphas == (0.1, 0.2)
    assert [(each.n, each.alpha) for each in series.learners] == [
        (n, alpha) for n in (1, 8) for alpha in (0.1, 0.2)
    ]
    assert {each.updates for each in series.learners} == {"offline"}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Series(Learner("td0"), (0.1,), (0.5,)), "does not use lambda"),
        (lambda: Series(Learner("mc", updates="batch"), (0.1,)), "does not use alpha"),
        (lambda: Series(Learner("true-online"), ("1/N",)), "alpha must be"),
        (lambda: Series(Learner("td0", alpha=7)), "alpha must be"),
        (lambda: Series(Learner("dyna")), "algorithm must be"),
        (lambda: Series(Learner("n-step"), ALPHAS, tuple(range(1, 999))), "limit"),
        (lambda: Study(built_in("loop"), 1, ()), "1 to 4 methods"),
        (lambda: replace(STUDY, episodes=0), "episodes must be"),
        (lambda: replace(STUDY, figure="pie"), "figure must be"),
        (lambda: replace(STUDY, state="Z"), "no state 'Z'"),
    ],
)
def test_a_study_cannot_be_made_wrong(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_the_two_lambda_returns_are_told_apart():
    in_order, summed = (Learner("lambda-return", updates=each) for each in ("online", "offline"))
    in_order, summed = names_of(in_order, summed)
    assert "in order" in in_order and "book" in in_order
    assert "summed" in summed and "book" not in summed


def names_of(*learners):
    study = Study(built_in("loop"), 1, tuple(map(Series, learners)))
    return [study.name_of(series) for series in study.series]


def test_methods_that_differ_only_in_their_start_are_told_apart():
    assert names_of(Learner(initial=0), Learner(initial=1)) == ["TD(0), V₀ 0", "TD(0), V₀ 1"]
    assert names_of(Learner(initial=1), Learner("mc", initial=1)) == ["TD(0)", "Monte-Carlo"]
