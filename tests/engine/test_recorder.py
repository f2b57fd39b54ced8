import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.replay import recorder
from tdsim.engine.replay.recorder import Recorder, record
from tdsim.engine.replay.replay import replayer_for
from tdsim.model.arrays import Index
from tdsim.model.environments import built_in
from tdsim.model.errors import LimitError
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Outcome, Process, start_in
from tdsim.model.processes.sampling import choose_row, sampling_table_of, uniform_draws
from tdsim.model.processes.tape import Episode, tape_of
from tests.support import data

WALK = built_in("random-walk")


def paths(environment, tape):
    names = (*environment.states, ".")
    return ["".join(names[s] for s in tape.episode(k).states) for k in range(tape.episodes)]


def test_golden_draws():
    assert uniform_draws(0, (0,), 0, 3).tolist() == [
        0.9429375528828794,
        0.3163371523854981,
        0.7223425886498254,
    ]


def test_golden_episodes(both_ways):
    assert paths(WALK, record(WALK, 0, 0, 3)) == ["CBCBABABABCBCDCDEDCBABA.", "CDEDE.", "CBA."]


def test_a_walk_goes_left_exactly_when_its_draw_is_below_a_half(both_ways):
    generator = np.random.PCG64(np.random.SeedSequence(7, spawn_key=(3,)))
    rightwards = iter(generator.random_raw(5000) >= 2**63)
    expected = []
    for _ in range(300):
        next(rightwards)  # the start takes a draw too
        places = [2]
        while 0 <= places[-1] < 5:
            places.append(places[-1] + (1 if next(rightwards) else -1))
        expected.append("".join("ABCDE"[place] for place in places[:-1]) + ".")
    assert paths(WALK, record(WALK, 7, 3, 300)) == expected


def test_episodes_do_not_depend_on_how_many_are_asked_for():
    piecemeal = Recorder(WALK, 5)
    for episodes in (1, 300, 301, 2000):
        tape = piecemeal.reach(episodes)
    assert paths(WALK, tape.first(2000)) == paths(WALK, record(WALK, 5, 0, 9000).first(2000))


def test_an_episode_longer_than_a_batch_of_draws_is_whole():
    walk = built_in("random-walk", {"length": 301})
    states = record(walk, 1, 0, 1).episode(0).states.astype(int)
    assert len(states) > 2048
    assert set(np.abs(np.diff(states[:-1]))) == {1}
    assert states[-2] in (0, 300)


def test_an_impossible_outcome_never_happens():
    walk = built_in("random-walk", {"right-probability": 0})
    assert set(paths(walk, record(walk, 0, 0, 500))) == {"CBA."}


def test_data_cycles():
    environment = data("A,1", "B,0,A")
    assert paths(environment, record(environment, 0, 0, 5)) == ["A.", "BA", "A.", "BA", "A."]


def test_starts_can_count_towards_the_step_limit(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_STEPS", 1000)
    assert Recorder(data("A,0,B,1"), 0, start_cost=3).reach(10**6).episodes == 200


def test_a_run_stops_at_the_episode_limit(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_EPISODES", 700)
    assert Recorder(WALK, 0).reach(10**6).episodes == 700


def test_a_run_stops_at_the_step_limit(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_STEPS", 5000)
    tape = Recorder(WALK, 0).reach(10**6)
    assert 4900 < tape.steps_before(tape.episodes) <= 5000
    with pytest.raises(LimitError, match="at most"):
        record(WALK, 0, 0, tape.episodes + 1)


@given(st.lists(st.sampled_from([0, 1e-9, 0.1, 1 / 3, 1, 50]), min_size=1, max_size=30).filter(any))
def test_a_draw_picks_the_outcome_that_a_plain_search_would(weights):
    outcomes = [Outcome("A", weight / sum(weights), 0, None) for weight in weights]
    table = sampling_table_of(Process(["A"], [start_in("A"), *outcomes]), 1)
    cumulative = table.cumulative[0, : len(weights)]
    edges = np.concatenate((cumulative, np.arange(len(weights)) / len(weights)))
    draws = np.concatenate((edges, np.nextafter(edges, 0)))
    for draw in draws[draws < 1]:
        assert choose_row(table, 0, 0, draw) == np.searchsorted(cumulative, draw, "right")


@pytest.mark.parametrize("place", [0, 20_000, 39_998, 39_999])
def test_one_long_episode_among_very_many_is_replayed_whole(place):
    short = Episode(np.array([0, 2], Index), np.zeros(2))
    long = Episode(np.array([1] * 500 + [2], Index), np.ones(501))
    tape = tape_of([short] * place + [long] + [short] * (39_999 - place))
    environment = Environment("", "", ("A", "B"), data=tape)
    with interpreter_limit(np.inf):  # which checks every index
        outcomes = replayer_for(environment, 1, Learner("mc", "1/N")).replay(
            tape, np.array([40_000])
        )
    assert outcomes.values[0, -1] == pytest.approx([0, 250.5])
