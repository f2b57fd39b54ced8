"""Actions, policies and control in files and on the command line."""

import json
from dataclasses import replace

import numpy as np
import pytest

from tdsim import api
from tdsim.cli import main
from tdsim.engine.replay.recorder import record
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import open_document, parse_document, save_document
from tdsim.model.documents.presets import control_presets
from tdsim.model.documents.scene import Scene, Steered
from tdsim.model.documents.study import Series
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import of_grid
from tdsim.model.processes.grid import Grid
from tests.support import ROOT

DECISIONS = ROOT / "resources" / "examples" / "decisions.csv"
PAINTED = Grid(3, 3, terminals=frozenset({(0, 2)}), start=(2, 0))
STORMY = replace(PAINTED, cliffs=frozenset({(2, 1)}), wind={1: 1}, gusty=True, moves=8, slip=0.1)


@pytest.fixture
def json_of(capsys):
    def run(command):
        assert main([*command.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def reopened(document, folder):
    save_document(document, path := folder / "saved.tdsim")
    return open_document(path), int(path.read_text(encoding="utf-8").split()[2])


@pytest.mark.parametrize(
    "environment, policy, format_number",
    [
        (built_in("gridworld"), {}, 1),
        (built_in("gridworld"), {"r1c1": "up"}, 2),
        (built_in("cliff"), {}, 2),
        (of_grid("Mine", PAINTED), {"r1c1": "up"}, 1),
        (of_grid("Mine", PAINTED), {"r1c1": ["up", "right"]}, 2),
        (of_grid("Mine", STORMY), {"r2c0": "up-right"}, 2),
        (api.environment(DECISIONS), {}, 1),
        (api.environment(DECISIONS), {"1": {"1": 0.25, "2": 0.75}}, 2),
    ],
)
def test_a_policy_is_saved_and_in_format_1_where_that_can_hold_it(
    tmp_path, environment, policy, format_number
):
    saved = api.with_policy(environment, policy)
    scene, number = reopened(Scene.of(saved, task="prediction"), tmp_path)
    assert number == format_number
    assert api.action_values(scene.environment) == api.action_values(saved)
    assert np.array_equal(record(scene.environment, 0, 0, 3).rows, record(saved, 0, 0, 3).rows)


def test_a_steered_control_scene_reopens_with_the_same_numbers(tmp_path):
    learner = Learner("q-lambda", epsilon="10/(10+N)", starts="exploring", trace="replacing")
    scene = Scene.of(of_grid("Mine", STORMY), seed=5, task=CONTROL).with_learner(2, learner)
    scene = scene.with_steered(Steered(1, actions=(0, 4))).at(6, 1)
    again, number = reopened(scene, tmp_path)
    assert number == 2 and (again.learners, again.steered) == (scene.learners, scene.steered)
    values = [Simulation().frame(each).track.action_values for each in (scene, again)]
    assert np.array_equal(*values)


def test_control_studies_reopen(tmp_path):
    studies = [preset.study for preset in control_presets().values()]
    studies.append(studies[1].with_series(0, Series(Learner("sarsa"), epsilons=(0.1, "1/k"))))
    assert [reopened(study, tmp_path) for study in studies] == [(study, 2) for study in studies]


@pytest.mark.parametrize(
    "field, cause",
    [
        ('learners = [{algorithm = "sarsa"}, {algorithm = "mc"}]', "cannot be compared"),
        ("steered = [{episode = 1, outcomes = [0]}]", "steered by actions"),
        ('environment.policy = {r0c0 = {up = "half"}}', "policy: the chance of 'up'"),
    ],
)
def test_a_faulty_control_scene_is_refused(field, cause):
    with pytest.raises(InputError, match=cause):
        parse_document(f'format = 2\n[scene]\nenvironment.name = "cliff"\n{field}')


def test_gymnasiums_grids_are_solved_and_keep_their_maps(tmp_path):
    pytest.importorskip("gymnasium")
    lake, cliff = api.environment("gym:FrozenLake-v1"), api.environment("gym:CliffWalking-v1")
    assert api.true_values(lake, optimal=True)[0] == pytest.approx(14 / 17)
    assert api.action_values(cliff, optimal=True)["36"]["0"] == pytest.approx(-13)
    assert (1, 1) in lake.drawing.grid.terminals and len(cliff.drawing.grid.cliffs) == 10
    for each in (lake, cliff):
        assert reopened(Scene.of(each), tmp_path)[0].environment.drawing == each.drawing


def test_solve_gives_action_values_and_the_optimal_policy(json_of):
    # By hand: v*(2) = −1/4 + v*(1)/4 + 6, and v*(1) = 1 + v*(1)/2 + v*(2)/2.
    best = json_of(f"solve --env {DECISIONS} --optimal")
    assert best["true_values"] == pytest.approx({"1": 31 / 3, "2": 25 / 3})
    assert best["action_values"]["1"] == pytest.approx({"1": 31 / 3, "2": 2})
    assert best["policy"] == {"1": ["1"], "2": ["2"]}
    assert json_of("solve --env gridworld")["action_values"]["r1c3"]["down"] == pytest.approx(-15)
    assert "action_values" not in json_of("solve --env random-walk")


def test_a_built_in_takes_a_policy_file(json_of, tmp_path):
    (path := tmp_path / "policy.csv").write_text("state,action\nr0c1,left\nr0c0,up\n")
    assert json_of(f"solve --env gridworld --set policy={path}")["true_values"]["r0c1"] == -1


def test_run_and_sweep_agree_on_the_return(json_of):
    shared = "--env gridworld --algorithm sarsa --starts exploring --episodes 4 --runs 3"
    run = json_of(f"run {shared} --epsilon 1/k")
    assert run["returns"] == [-steps for steps in run["steps"]] and len(run["rms_error"]) == 5
    assert run["values"] == {
        state: max(own.values()) for state, own in run["action_values"].items()
    }
    _, swept = json_of(f"sweep {shared} --epsilon 0.2,1/k")["results"]
    assert (swept["epsilon"], swept["return"]) == ("1/k", pytest.approx(np.mean(run["returns"])))


@pytest.mark.parametrize(
    "name, algorithm",
    [("gridworld-continuing", "q-learning"), ("easy21", "sarsa"), ("random-walk-19", "td0")],
)
def test_saved_episodes_teach_the_same_values(json_of, tmp_path, name, algorithm):
    path, options = tmp_path / "episodes.csv", f"--algorithm {algorithm} --gamma 0.9"
    acted = json_of(f"run --env {name} {options} --episodes 8 --save-episodes {path}")
    replayed = json_of(f"run --data {path} {options}")
    key = "action_values" if "action_values" in acted else "values"
    assert len(replayed[key]) > 5
    assert replayed[key] == {state: acted[key][state] for state in replayed[key]}


def test_saved_episodes_of_a_policy_have_its_actions_though_moves_slip(tmp_path):
    slippery = of_grid("", replace(PAINTED, slip=0.5))
    api.save_episodes(
        path := tmp_path / "e.csv",
        api.with_policy(slippery, {"r2c0": {"up": 0.8, "left": 0.2}}),
        episodes=1_000,
    )
    rows = [line.split(",") for line in path.read_text().splitlines() if ",r2c0," in line[:10]]
    ups = [row[4] for row in rows if row[2] == "up"]
    assert len(ups) / len(rows) == pytest.approx(0.8, abs=0.03)
    assert ups.count("r1c0") / len(ups) == pytest.approx(0.5, abs=0.04)
