"""Finding the best policy, through the real window."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from tdsim.engine.analysis.optimal_play import best_return, optimal_steps
from tdsim.files.environments import load_environment
from tdsim.files.saved.documents import save_document
from tdsim.files.tables.notation import parse_notation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.learners import CONTROL_ALGORITHMS
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.panels import PANELS
from tdsim.ui.panels.control.progress import ProgressView

HOMEWORK = "A, left, 1, B, right, 4\nA, left, 1, B, left, -2"
WITHOUT_MEANS = (("worlds",), ("traces", "update"))  # they would have to be compiled


def control(environment, *learners, panels=WITHOUT_MEANS):
    environment = built_in(environment) if isinstance(environment, str) else environment
    scene = replace(Scene.of(environment, task=CONTROL), panels=panels)
    return replace(scene, learners=dict(enumerate(learners, start=1)) or scene.learners)


def action_values(app, column=2):
    return {(row[0], row[1]): row[column] for row in app.view("worlds").table()[1:]}


def test_the_task_is_offered_only_where_there_are_actions_and_can_be_undone(app):
    assert not app.all("Find the best")
    app.choose("Environment", "Cliff")
    assert app.scene.task == CONTROL and app.find("Find the best").isChecked()
    menu = app.find("Learner 1 algorithm")
    assert menu.count() == 10 and menu.findText("TD(0)") < 0
    app.click("Add learner")
    assert app.scene.learners[3].method.task == CONTROL
    app.click("Evaluate a policy")
    assert app.scene.task == PREDICTION and "experience" in app.bench.stage.views
    app.press("Ctrl+Z")
    assert app.scene.task == CONTROL and "worlds" in app.bench.stage.views
    app.choose("Environment", RECIPES["random-walk"].title)
    assert app.scene.task == PREDICTION and not app.all("Find the best")


def test_the_cliff_shows_the_books_paths_and_returns(open_window):
    app = open_window(Scene.of(built_in("cliff")).at(500))
    assert "Q-learning: greedy path: 13 steps" in app.view("worlds").describe()
    header, *rows = app.view("episode-return").table()
    late = [
        np.mean([row[column] for row in rows if row[0] > 300 and row[column] is not None])
        for column, name in enumerate(header)
        if name.endswith("mean of 100 runs")
    ]
    assert late == pytest.approx([-27, -51], abs=3)
    assert app.view("episode-return").prepared == pytest.approx(-13)

    before = action_values(app), action_values(app, 3)
    app.press("K")
    app.drag("Learner 1 epsilon", 5)
    named = [label.names[0] for label in app.view("episode-return").plot.labels]
    assert "Sarsa, ε 0.1" in named  # the pinned mean
    assert action_values(app) != before[0] and action_values(app, 3) == before[1]
    assert app.picture.averages[1].runs == 100  # the rough mean of a drag does not stay
    app.press("Ctrl+Z")
    assert action_values(app) == before[0]


def test_the_card_says_nothing_of_a_policy_that_control_does_not_follow(open_window):
    app = open_window(control("blackjack"))
    card = app.window.explore.sidebar.environment
    app.click("More about the environment")
    said = " ".join(each.text() for each in card.findChildren(QLabel) if each.isVisible())
    assert "A win pays" in said and "sticks on" not in said and "Stick at" not in said


def test_the_best_return_and_steps_are_those_of_the_optimal_policy():
    scene = control("windy-gridworld")
    assert (best_return(scene), optimal_steps(scene)) == pytest.approx((-15, 15))
    assert best_return(replace(scene, gamma=0.9)) == pytest.approx(-15)
    assert best_return(control("cliff", Learner("sarsa", starts="exploring"))) is None
    assert optimal_steps(control("gridworld-continuing")) is None


def test_the_card_sets_a_schedule_and_exploring_starts(open_window):
    app = open_window(control("maximisation-bias", Learner("sarsa")))
    app.click("More about learner 1")
    app.choose("Learner 1 schedule", "ε = 1/k")
    app.choose("Learner 1 starts", "exploring")
    assert (app.scene.learner.epsilon, app.scene.learner.starts) == ("1/k", "exploring")
    app.type("Learner 1 epsilon", "20/(20+N)")
    assert app.find("Learner 1 schedule").currentText() == "ε = 20/(20+N)"
    app.choose("Learner 1 schedule", "ε is constant")
    assert app.scene.learner.epsilon == 0.1


def test_typed_episodes_give_q_learnings_homework_answer(open_window):
    app = open_window(Scene.of(parse_notation(HOMEWORK, "Homework")))
    app.click("Find the best")
    app.type("Learner 2 alpha", "0.5")
    # A: 0.5, and then 0.5 + 0.5 (1 + 2 − 0.5).
    expected = {("A", "left"): 1.75, ("A", "right"): 0, ("B", "left"): -1, ("B", "right"): 2}
    assert action_values(app, 3) == expected
    app.press("Left")
    assert "In B the target uses right, the max: 2.000" in app.view("update").describe()


def test_a_method_says_that_it_needs_actions_once_they_are_deleted(open_window):
    app = open_window(control(parse_notation(HOMEWORK, "Homework")))
    app.click("Edit the environment")
    app.find("Episodes", QPlainTextEdit).setPlainText("A, 1, B, 4")
    app.rest()
    assert "Sarsa needs actions" in app.view("worlds").describe()
    assert any("Sarsa needs actions" in each.text() for each in app.window.findChildren(QLabel))


def test_the_class_steers_by_action_and_the_scene_is_saved_so(open_window, tmp_path):
    app = open_window(control("cliff"))
    app.press("S", "2")
    assert action_values(app)["r3c0", "right"] == -50
    assert "it took right: steered" in app.view("update").describe()
    save_document(app.scene, tmp_path / "steered.tdsim")
    assert read_document(tmp_path / "steered.tdsim") == app.scene


def test_exploring_and_watkins_cut_are_shown(open_window):
    scene = control("cliff", Learner("q-lambda", epsilon=1.0))
    app = open_window(scene.at(0, 40))
    assert "explored" in app.view("update").describe()
    strip = app.view("traces")
    assert strip.table()[0][1].count(", ") == 1  # a state and an action
    cut = next(step for step in strip.prepared.cuts if step >= strip.prepared.first_step)
    app.show(scene.at(0, cut))
    assert app.view("traces").describe().endswith("They are then cut.")
    app.press("Right")
    assert np.count_nonzero(app.view("traces").table()[-1][1:]) == 1


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_the_worlds_are_exported_as_a_figure(open_window, tmp_path, suffix):
    app = open_window(control("cliff").at(0, 30))
    app.use_menu("File", "Export a panel", "Action values", f"Save as {suffix[1:].upper()}")
    app.answer_file_dialog(path := tmp_path / f"worlds{suffix}")
    assert path.stat().st_size > 5_000
    assert suffix != ".svg" or "back to the start" in path.read_text(encoding="utf-8")


def test_the_update_says_how_the_latest_action_was_chosen(open_window):
    app = open_window(control("cliff"))
    for learner, manner in (
        (Learner("sarsa", epsilon=0.0), "greedy, in a tie (ε 0)."),
        (Learner("sarsa", epsilon=1.0), "explored, and drew a greedy action (ε 1)."),
        (Learner("sarsa", starts="exploring"), "exploring start (ε 1)."),  # any action alike
        (Learner("value-iteration"), "greedy."),
    ):
        app.show(control("cliff", learner).at(0, 1))
        assert app.view("update").describe().endswith(f": {manner}")


def test_episodes_that_are_cut_off_are_counted(open_window):
    app = open_window(control("gridworld-continuing", Learner("sarsa")).at(3))
    assert "3 episodes cut off" in app.view("worlds").describe()


def test_the_update_log_leads_to_each_learners_action_values(open_window, tmp_path):
    app = open_window(control("maximisation-bias", Learner("sarsa"), Learner("q-learning")).at(20))
    app.use_menu("File", "Update log")
    app.answer_file_dialog(tmp_path / "log.csv")
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as file:
        last = {(row["learner"], row["state"]): float(row["after"]) for row in csv.DictReader(file)}
    for number in (1, 2):
        shown = action_values(app, 1 + number)
        logged = {pair: last.get((str(number), ", ".join(pair)), 0) for pair in shown}
        assert logged == pytest.approx(shown) and any(logged.values())


@pytest.mark.parametrize(
    "make",
    [
        lambda: built_in("windy-gridworld", {"moves": 9, "wind": "gusty"}),
        lambda: built_in("gridworld-continuing"),
        lambda: built_in("blackjack"),
        lambda: built_in("easy21"),
        lambda: built_in("maximisation-bias"),
        lambda: built_in("random-walk"),
        lambda: load_environment("gym:FrozenLake-v1", {}),
        lambda: load_environment("gym:CliffWalking-v1", {}),
        lambda: parse_notation(HOMEWORK, "Homework"),
    ],
    ids=["wind", "jumps", "blackjack", "easy21", "bias", "none", "lake", "gym-cliff", "typed"],
)
def test_every_method_draws_and_describes_every_panel(open_window, monkeypatch, make):
    monkeypatch.setattr(ProgressView, "shows_averages", False)
    scene = control(make())
    names = [name for name, panel in PANELS.items() if panel.applies(scene) and name != "error"]
    scene = replace(scene, panels=(tuple(names[:2]), tuple(names[2:])), horizon=3)
    app = open_window(scene, size=(1280, 800))
    for algorithm in CONTROL_ALGORITHMS:
        for position in ((0, 1), (1, 0)):
            app.show(replace(scene, learners={1: Learner(algorithm)}).at(*position))
            assert list(app.bench.stage.views) == names
            for view in app.bench.panels():
                header, *rows = view.table()
                assert view.describe() and all(len(row) == len(header) for row in rows)
                assert all(line.text for line in view.readout(view.rect().center().toPointF()))
