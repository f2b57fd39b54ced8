"""FrozenLake's random map follows the seed, in Python and on the command line."""

import json

import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import tdsim
from tdsim.cli import main

RANDOM = ("--env", "gym:FrozenLake-v1", "--set", "map_name=null")


def true_values(**settings):
    lake = tdsim.environment("gym:FrozenLake-v1", **settings)
    return dict(zip(lake.states, tdsim.true_values(lake), strict=True))


def test_python_gives_gymnasiums_map_for_that_seed():
    assert true_values(map_name=None, seed=3) == true_values(desc=generate_random_map(seed=3))
    assert true_values(map_name=None) == true_values(desc=generate_random_map(seed=0))
    assert true_values(map_name=None) != true_values(map_name=None, seed=3)


@pytest.mark.parametrize(
    ("words", "seed"),
    [
        (["solve"], 0),
        (["solve", "--seed", "3"], 3),
        (["run", "--episodes", "2", "--seed", "3"], 3),
        (["run", "--episodes", "2", "--seed", "3", "--set", "seed=5"], 5),
    ],
)
def test_the_command_line_gives_that_map(words, seed, capsys):
    assert main([*words, *RANDOM, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["true_values"]
    assert printed == pytest.approx(true_values(desc=generate_random_map(seed=seed)), abs=0)


def test_a_given_map_is_not_replaced():
    assert list(true_values(map_name=None, desc=["SF", "HG"])) == ["0", "1"]
