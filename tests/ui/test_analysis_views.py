from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.unified_map import Place
from tdsim.model.parameters import LAMBDA, N
from tests.driver import LEFT_BUTTON

PANELS = (("returns", "equivalence"), ("targets", "map", "backup"))


def showing(*panels, name="random-walk"):
    return replace(Scene.of(built_in(name)), panels=(panels,))


def click(app, view, at):
    surface = view.plot.viewport() if hasattr(view, "plot") else view.surface
    QTest.mouseClick(surface, LEFT_BUTTON, pos=at.toPoint())
    app.rest()


def test_the_moment_is_chosen_by_buttons_and_by_clicking_the_episode(open_window):
    app = open_window(showing("returns").at(1))  # 23 steps
    view = app.view("returns")
    app.click("Earlier moment")
    app.click("Later moment", times=2)
    assert len(view.table()) - 1 == 21
    click(app, view, view.spots[5].area.center())
    assert app.scene.moment == 5
    assert sum(row[2] for row in view.table()[1:]) == pytest.approx(1)
    app.click("Back")
    assert "still unknown" in view.describe()


def test_a_panel_offers_a_lambda_slider_when_the_learners_card_has_none(open_window):
    app = open_window(showing("returns").at(1))
    assert not app.all("lambda")
    app.show(replace(app.scene, chosen=2))
    app.type("lambda", "0.25")
    assert (app.scene.learner.algorithm, app.scene.learner.lam) == ("mc", 0.25)
    assert app.view("returns").table()[1][2] == 0.75


def test_buttons_switch_between_offline_online_and_true_online(open_window):
    app = open_window(showing("equivalence").at(1))
    view = app.view("equivalence")
    assert "do not meet" in view.describe()
    app.click("Compare offline")
    assert "Largest gap 0. Offline" in view.describe()
    app.show(app.scene.with_learner(1, app.scene.learner.set("trace", "replacing")))
    assert "Replacing traces break" in view.describe()
    app.click("Compare true online")
    assert "Largest gap 0. True online" in view.describe()
    assert app.scene.learner.algorithm == "true-online"


def test_a_refused_switch_leaves_the_present_case_ticked(open_window):
    app = open_window(showing("equivalence").at(1))
    app.bench.store.locked = True
    app.click("Compare offline")
    cases = ("offline", "online", "true online")
    assert [case for case in cases if app.find(f"Compare {case}").isChecked()] == ["online"]


def test_targets_follow_the_menu_and_do_not_reveal_a_hidden_truth(open_window):
    app = open_window(showing("targets"))
    app.choose("State whose targets are shown", "E")
    view = app.view("targets")
    assert "Monte-Carlo, full return: bias 0, variance 0.139" in view.describe()
    assert [sum(row[4:]) for row in view.table()[1:]] == pytest.approx([1] * 4)
    app.show(app.scene.toggled("truth_hidden"))
    assert "bias" not in view.describe()
    assert view.table()[-1][1] != pytest.approx(5 / 6)


def test_clicking_the_map_chooses_a_method(open_window):
    app = open_window(showing("map", "backup"))
    view = app.view("map")
    for place, dial, expected in (
        (Place(1, 0), None, {"algorithm": "dp"}),
        (Place(0, 0.5), N, {"algorithm": "n-step", "n": 4}),
        (Place(0, 0.9), LAMBDA, {"algorithm": "td-lambda", "lambda": 0.99}),
        (Place(0, 1), None, {"algorithm": "mc"}),
        (Place(0, 0), None, {"algorithm": "td0"}),
    ):
        click(app, view, view.point_of(place, dial))
        assert expected.items() <= app.scene.learner.options.items()
    app.choose("Method on the map", "Exhaustive search")
    assert "cannot be chosen" in QToolTip.text()
    assert app.scene.learner.algorithm == "td0"
    app.choose("Method on the map", "n-step TD")
    app.type("n", "16")
    assert view.table()[1][2:] == (0, 0.75)
    QToolTip.hideText()


@pytest.mark.parametrize("name", ["blackjack", "ab", "gridworld-continuing"])
def test_every_method_can_be_drawn_read_out_and_described(open_window, name):
    start = replace(Scene.of(built_in(name)), panels=PANELS)
    app = open_window(start, (1024, 768))
    for algorithm in ALGORITHMS:
        for position in ((0, 0), (0, 1), (2, 0)):
            app.show(start.with_learner(1, Learner(algorithm)).at(*position))
            for view in app.bench.stage.views.values():
                view.surface.grab()
                assert view.describe()
                assert len({len(row) for row in view.table()}) == 1
                assert all(view.readout(s.area.center()) for s in view.spots if s.area.isValid())


def test_after_divergence_the_panels_say_so(open_window):
    scene = replace(Scene.of(built_in("random-walk-19")), panels=PANELS)
    app = open_window(scene.with_learner(1, Learner("td-lambda", alpha=1, lam=1)).at(20))
    for panel in ("returns", "equivalence", "targets", "backup"):
        assert "diverged" in app.view(panel).describe()
        assert not app.view(panel).readout(QPointF(50, 50))
