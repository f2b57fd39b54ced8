"""Off-policy prediction, through the window's own controls."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from tdsim import api
from tdsim.engine.study.figures import experiment_for, figure_of
from tdsim.files.saved.documents import save_document
from tdsim.model.documents.presets import all_presets
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.behaviour import with_behaviour
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.panels import PANELS

MORE = "More about the environment"


def loop(**changes):
    return replace(Scene.of(built_in("infinite-variance"), seed=5), horizon=20, **changes)


def warnings(app):
    return " ".join(each.text() for each in app.window.findChildren(QLabel) if each.isVisible())


def test_a_behaviour_is_chosen_under_more_and_undone(open_window, tmp_path):
    first = Scene.of(built_in("blackjack"))
    app = open_window(first := replace(first, horizon=10))
    assert not app.all("Behaviour") and not app.all("Learner 1 correction")
    app.click(MORE)
    app.choose("Behaviour", "Behaviour: uniform")
    assert "behaviour’s true value" in app.view("values").table()[0]
    assert app.view("ratios").describe()
    app.type("Behaviour blend", "0.25")
    app.choose("Learner 1 correction", "No correction")
    app.type("threshold", "18")
    assert (app.scene.environment.blend, app.scene.learners[1].correction) == (0.25, "none")

    save_document(app.scene, path := tmp_path / "off.tdsim")
    saved = read_document(path)
    assert (saved.environment.blend, saved.learners) == (0.25, app.scene.learners)
    for _ in range(4):
        app.bench.store.undo()
    assert app.scene == first


def test_ratios_and_both_values_are_shown(open_window):
    app = open_window(loop(panels=(("ratios", "values"),)).at(5))
    assert [row[2:] for row in app.view("ratios").table()[1:]] == [
        ("left", 1, 0.5, 2, 2),
        ("left", 1, 0.5, 2, 4),
        ("left", 1, 0.5, 2, 8),
        ("right", 0, 0.5, 0, 0),
    ]
    assert app.view("values").table()[1][-2:] == pytest.approx((1, 1 / 11))


def test_a_painted_behaviour_keeps_the_actions_that_the_policy_needs(open_window):
    app = open_window(loop())
    app.choose("Behaviour", "Paint a behaviour…")
    for expected in ([0.4, 0.6], [0.5, 0.5]):
        view = app.view("behaviour")
        view.canvas.clicked.emit(view.map.button_of(1).center())
        assert app.scene.environment.behaviour.tolist() == expected


def test_a_behaviour_file_that_lacks_a_needed_action_is_refused(open_window, tmp_path):
    app = open_window(loop())
    for text, expected in (("s,right,1", [0.5, 0.5]), ("s,left,0.8\ns,right,0.2", [0.8, 0.2])):
        (path := tmp_path / "b.csv").write_text(f"state,action,probability\n{text}\n")
        app.choose("Behaviour", "Behaviour from a file…")
        app.answer_file_dialog(path)
        assert app.scene.environment.behaviour.tolist() == expected
        assert ("never takes the action 'left'" in warnings(app)) == (expected[0] == 0.5)


def test_logged_probabilities_correct_given_episodes(open_window, tmp_path):
    app = open_window(loop())
    (log := tmp_path / "log.csv").write_text(
        "episode,state,action,reward,next_state,propensity\n1,A,x,3,,0.25\n2,A,y,5,,0.75\n"
    )
    (policy := tmp_path / "policy.csv").write_text("state,action\nA,x\n")
    app.window.documents.open(log)
    app.rest()
    app.click(MORE)
    app.click("Evaluate another policy…")
    app.answer_file_dialog(policy)
    app.show(app.scene.with_learner(1, Learner("mc", "1/N", correction="ordinary")))
    assert app.picture.frame.track.values[0] == 4 * 3 / 2
    assert app.view("ratios").table()[1][3:6] == (0, 0.75, 0)
    app.choose("Behaviour", "Behaviour: uniform")
    assert app.picture.frame.track.values[0] == 2 * 3 / 2
    app.choose("Behaviour", "Behaviour: as logged")
    assert app.picture.frame.track.values[0] == 4 * 3 / 2


def test_a_method_without_a_correction_says_so(open_window):
    app = open_window(loop(learners={1: Learner("true-online")}).at(3))
    assert "has no correction" in warnings(app)
    app.choose("Learner 1 correction", "No correction")
    assert np.isfinite(app.picture.frame.track.values).all()


@pytest.mark.parametrize("name", ["infinite-variance", "gridworld", "blackjack"])
def test_every_panel_is_drawn_off_policy_or_says_why_not(open_window, name):
    environment = built_in(name)
    chances = environment.actions.uniform() * np.resize([1.5, 0.5], environment.actions.pairs)
    scene = Scene.of(with_behaviour(environment, chances)).with_learner(1, Learner("mc"))
    names = [each for each, panel in PANELS.items() if panel.applies(scene) and each != "error"]
    rows = tuple(tuple(names[i : i + 4]) for i in range(0, len(names), 4))
    app = open_window(replace(scene, panels=rows, horizon=5).at(3))
    app.window.grab()
    for each in names:
        assert app.view(each).describe() and app.view(each).table()
    for each in ("returns", "equivalence"):
        assert "without ratios" in app.view(each).describe()


def test_single_runs_in_a_study_are_those_of_the_python_interface():
    study = replace(all_presets()["example-5.5"].study, episodes=60, runs=3)
    experiment = experiment_for(study)
    ordinary, _ = figure_of(study, experiment, experiment.finish()).charts
    *runs, truth = ordinary.curves
    alone = api.run(study.environment, study.learners[0], episodes=60, runs=3, seed=0)
    assert np.mean([run.y[-1] for run in runs]) == pytest.approx(alone.values[0])
    assert len({run.y[-1] for run in runs}) == 3 and truth.y == pytest.approx(1)
