import tomllib
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from tdsim import api
from tdsim.engine.replay.recorder import record
from tdsim.files import gym
from tdsim.files.environments import load_environment
from tdsim.files.places import resource
from tdsim.files.saved.embedding import embed
from tdsim.files.saved.environment_fields import restore
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.model.exact.truth import mean_length
from tdsim.model.processes.listed import of_moves
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome, start_in
from tests.support import ROOT

HEADER = "state,next_state,probability,reward"


@pytest.fixture
def load(tmp_path):
    def load_table(rows, policy=None, **settings):
        (path := tmp_path / "table.csv").write_text(rows.replace(" / ", "\n"), encoding="utf-8")
        if policy:
            settings["policy"] = tmp_path / "policy.csv"
            settings["policy"].write_text(policy.replace(" / ", "\n"), encoding="utf-8")
        return load_environment(str(path), settings)

    return load_table


def values(environment, gamma=None):
    return dict(zip(environment.states, api.true_values(environment, gamma), strict=True))


def test_the_student_table_is_the_student_process():
    read = load_environment(str(ROOT / "tests" / "reference" / "student.csv"), {})
    assert values(read, 0.9) == pytest.approx(values(built_in("student")))


def test_repeated_rows_add_up_and_the_start_can_be_chosen(load):
    rows = f"{HEADER} / B,A,1,1 / A,end,1/3,3 / A,end,1/3,3 / A,end,1/3,0"
    assert values(load(rows)) == pytest.approx({"B": 3, "A": 2})
    assert (mean_length(load(rows)), mean_length(load(rows, start="A"))) == (2, 1)


def test_the_ends_are_named_and_one_that_is_close_to_a_state_is_queried(load):
    ends = " / ".join(f"worn,{end},1/4,0" for end in ("wron", "sold", "lost", "scrapped"))
    slipped = load(f"{HEADER} / new,worn,1,1 / {ends}")
    assert "finish at wron, sold, lost or scrapped" in repr(slipped)
    assert slipped.description.endswith(
        "'wron' has no rows, and so is an end: should it be 'worn'?"
    )
    assert "should" not in load(f"{HEADER} / room1,room2,1,0 / room2,room3,1,1").description


ACTIONS = "s,a,sp,p,r / A,x,B,1,0 / A,y,T,1,6 / B,x,T,1,1 / B,y,T,1,3"


def test_a_policy_is_uniform_where_it_is_silent(load):
    assert values(load(ACTIONS)) == {"A": 4, "B": 2}
    partial = load(ACTIONS, "state;action / A;x / T;x")
    assert values(partial) == {"A": 2, "B": 2}
    assert "1 state it omits" in partial.description


@pytest.mark.parametrize(
    ("rows", "more", "cause"),
    [
        (f"{HEADER} / A,B,1,0 / B,A,0.5,0 / B,T,0.4,0", {}, "line 3: .* from 'B' sum to 0.9"),
        (f"{HEADER} / A,T,0.333,0 / A,T,0.333,0 / A,T,0.333,0", {}, "line 2: .* 1/3"),
        (f"{HEADER} / A,T,-0.5,0 / A,T,1.5,0", {}, "line 2: .* is negative"),
        (f"{HEADER} / A,T,1/0,0", {}, "line 2: '1/0'"),
        (f"{HEADER} / A,T,1,inf", {}, "line 2: 'inf'"),
        (f"{HEADER} / Up,up,1,0", {}, "line 2: 'up' is nearly 'Up'"),
        (HEADER, {}, "line 1: .* no rows"),
        ("", {}, "empty"),
        ("state,next_state,reward / A,B,1", {}, "line 1: no column is named probability"),
        (ACTIONS + " / B,y,T,1,3", {}, "line 5: .* under action 'y' sum to 2"),
        (ACTIONS, {"start": "T"}, "the start, 'T', is not a state that has rows"),
        (ACTIONS, {"length": 3}, "no parameter 'length'"),
        (ACTIONS, {"policy": "s,a / A,z"}, "policy.csv: line 2: 'A' has no action 'z'"),
        ("s,a,sp,p,r / 1,x,2,1,0", {"policy": "s,a / 0,x"}, "there is no state '0'"),
        (ACTIONS, {"policy": "s,a / C,x"}, "line 2: there is no state 'C'"),
        (ACTIONS, {"policy": "s,a,p / A,x,0.5"}, "line 2: .* sum to 0.5"),
        (f"{HEADER} / A,T,1,0", {"policy": "s,a / A,x"}, "a policy needs actions"),
    ],
)
def test_a_bad_table_is_refused_with_its_line_and_cause(load, rows, more, cause):
    with pytest.raises(InputError, match=cause):
        load(rows, **more)


@pytest.mark.parametrize(
    ("name", "states", "gamma", "steps"),
    [("FrozenLake", 11, 1, 20_000), ("CliffWalking", 37, 0.9, 20_000), ("Taxi", 400, 0.9, 30_000)],
)
def test_gymnasiums_own_steps_follow_the_process_and_its_values(name, states, gamma, steps):
    environment = load_environment(f"gym:{name}", {})
    process, v = environment.process, values(environment, gamma)
    rows = {(row.state, row.reward, row.next_state) for row in process.outcomes}
    own = gymnasium.make(environment.title).unwrapped
    state, errors = str(own.reset(seed=0)[0]), []
    for action in np.random.default_rng(0).integers(own.action_space.n, size=steps).tolist():
        to, reward, ended, *_ = own.step(action)
        assert (state, reward, None if ended else str(to)) in rows
        errors.append(reward + (0 if ended else gamma * v[str(to)]) - v[state])
        state = str(own.reset()[0] if ended else to)
    assert environment.end == states
    assert not environment.may_never_end
    assert abs(np.mean(errors)) < 4 * np.std(errors) / steps**0.5


def test_taxi_is_worth_its_known_value():
    taxi = load_environment("gym:Taxi", {})
    starts = taxi.process.transitions()[-1, :-1]
    assert starts @ api.true_values(taxi) == pytest.approx(-9682, abs=1)


def test_gymnasium_under_a_given_policy_and_start(tmp_path):
    moves = {36: 0, **dict.fromkeys(range(24, 35), 1), 35: 2, 47: 0}
    policy = tmp_path / "policy.csv"
    policy.write_text("state,action\n" + "".join(f"{s},{a}\n" for s, a in moves.items()))
    cliff = load_environment("gym:CliffWalking", {"policy": str(policy), "start": "30"})
    assert (values(cliff)["36"], mean_length(cliff)) == pytest.approx((-13, 6))


def test_a_behaviour_may_list_all_of_gymnasiums_states(tmp_path):
    rows = (f"{s},{a},{(a + 1) / 10}\n" for s in range(48) for a in range(4))
    (path := tmp_path / "b.csv").write_text("state,action,p\n" + "".join(rows))
    cliff = load_environment("gym:CliffWalking", {"behaviour": path})
    assert cliff.behaviour.tolist() == [0.1, 0.2, 0.3, 0.4] * 37


@pytest.mark.parametrize(
    ("spec", "settings", "cause"),
    [
        ("FrozenLake-v1", {}, "write gym:FrozenLake-v1"),
        ("gym:Nowhere-v0", {}, "could not make it"),
        ("gym:CartPole-v1", {}, "no table of transitions"),
        ("gym:json:Taxi", {}, "not the name of a registered"),
        ("gym:FrozenLake", {"start": "5"}, "terminal"),
        ("gym:FrozenLake", {"start": "16"}, "from 0 to 15"),
        ("gym:FrozenLake", {"icy": "1"}, "icy"),
        ("gym:Taxi", {"fickle_passenger": "true"}, "fickle"),
    ],
)
def test_what_gymnasium_cannot_give_is_refused(spec, settings, cause):
    with pytest.raises(InputError, match=cause):
        load_environment(spec, settings)


@pytest.mark.parametrize(("word", "outcomes"), [("False", 4), ("no", 4), ("true", 10)])
def test_settings_reach_gymnasium_as_what_they_mean(word, outcomes):
    lake = load_environment("gym:FrozenLake", {"is-slippery": word})
    assert len(lake.process.rows_from(0)) == outcomes


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(gym, "gym_installed", lambda: False)
    with pytest.raises(InputError, match="gym extra: pip install gymnasium"):
        load_environment("gym:Taxi", {})


def assert_survives_saving(environment):
    again = restore(tomllib.loads(tomli_w.dumps(embed(environment))))
    for field in ("title", "description", "states", "initial"):
        assert getattr(again, field) == getattr(environment, field)
    if process := environment.process:
        assert list(again.process.outcomes) == list(process.outcomes)
        assert again.process.probability.tobytes() == process.probability.tobytes()
    for restored, first in zip(record(again, 7, 0, 3), record(environment, 7, 0, 3), strict=True):
        assert restored.tobytes() == first.tobytes()


@pytest.mark.parametrize(
    "make",
    [
        lambda: built_in("blackjack", {"threshold": 17}),
        lambda: replace(built_in("gridworld-continuing"), name="", initial=2.0),
        lambda: api.read_episodes(resource("examples", "episodes.csv")),
        lambda: api.environment(resource("examples", "decisions.csv"), start=2),
        lambda: api.environment("gym:Taxi"),
        lambda: api.environment("gym:FrozenLake"),
    ],
)
def test_an_embedded_environment_draws_the_same_episodes(make):
    assert_survives_saving(make())


def test_typed_episodes_keep_their_comments():
    text = "# mine\nA, 1/2, B  # cut off\n"
    assert embed(restore({"episodes": text}))["episodes"] == text


@st.composite
def processes(draw):
    names = st.sampled_from(["A", "2", "x, y", "#3", "# 4", 'a "b"', "é;", "state"])
    states = draw(st.lists(names, min_size=1, max_size=4, unique=True))
    rows = [start_in(state, 1 / len(states)) for state in states]
    for state in states:
        weights = draw(st.lists(st.floats(0.1, 9), min_size=1, max_size=3))
        for weight in weights:
            reward, label = draw(st.floats(-1e6, 1e6)), draw(names | st.just(""))
            rows.append(Outcome(state, weight / sum(weights), reward + 0.0, draw(names), label))
    return of_moves("drawn", [Move("", row) for row in rows])


@given(processes())
def test_processes_round_trip(environment):
    assert_survives_saving(environment)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({}, "exactly one of"),
        ({"name": "ab", "episodes": "A,1"}, "exactly one of"),
        ({"name": "ab", "file": "x.csv"}, "environment: there is no field 'file'"),
        ({"name": "gym:Taxi"}, "environment must be"),
        ({"episodes": "A,1", "start": "A"}, "environment: start: .* does not go with episodes"),
        ({"episodes": 3}, "environment: episodes .* string"),
        ({"episodes": "A,1\nB,x"}, "environment: episodes: line 2"),
        ({"episodes": "A,1", "initial": [1, 2]}, "environment: initial"),
        ({"process": f"{HEADER}\nA,T,1,0", "start": {"A": 0.5}}, "environment: start: .* 0.5"),
        ({"grid": {"rows": 2}}, "environment: grid.columns is missing"),
        ({"grid": {"rows": 2, "columns": 2, "walls": ["r2c0"]}}, "walls: 'r2c0' is not a cell"),
        ({"grid": {"rows": 2000, "columns": 2000}}, "limit"),
        ({"grid": {"rows": 2, "columns": 2, "slip": float("nan")}}, "environment: grid.slip"),
    ],
)
def test_a_bad_embedding_names_its_field(table, cause):
    with pytest.raises(InputError, match=cause):
        restore(table)
