"""The views of graphs, given episodes, the trip, the cues and the weights."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtTest import QTest

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Outcome, Process, start_in
from tdsim.ui.panels.graph.layout import point, rectangle
from tests.driver import LEFT_BUTTON
from tests.support import data


def scene_of(name):
    return Scene.of(built_in(name))


def tangle(count, ways):
    """Each state leads to the next, and to others at random."""
    random = np.random.default_rng(count)
    names = [f"a rather long name, number {i}" for i in range(count)]
    outcomes = [
        Outcome(name, 1 / ways, float(way), names[random.integers(count)] if way else following)
        for name, following in zip(names, [*names[1:], None], strict=True)
        for way in range(ways)
    ]
    process = Process(names, [start_in(names[0]), *outcomes])
    return Environment("Tangle", "", tuple(names), process, gamma=0.9)


def texts(lines):
    return [line.text for line in lines]


def assert_tidy(view):
    layout = view.graph()
    labels = [arrow.label for arrow in view.arrows(layout).values() if arrow.label]
    boxes = [*map(rectangle, layout.nodes.values()), *labels]
    assert all(QRectF(view.surface.rect()).contains(box) for box in boxes)
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_the_built_in_graphs_are_shown_whole_with_their_estimates(open_window, size):
    app = open_window(size=size)
    for name, nodes in (("student", 7), ("aliased-corridor", 5), ("loop", 2)):
        app.show(scene_of(name).at(3, 1))
        view = app.view("experience")
        assert (len(view.graph().nodes), view.graph().left_out) == (nodes, None)
        assert view.graph().card.rows
        assert_tidy(view)


def test_the_students_arrows_carry_their_chances_and_rewards(open_window):
    view = open_window(scene_of("student"), (1920, 1080)).view("experience")
    arrows = view.arrows(view.graph()).values()
    assert all(arrow.label for arrow in arrows)
    read = [texts(view.readout(arrow.label.center())) for arrow in arrows]
    assert ["C2 → Sleep", "Chance: 0.2", "Reward: −2"] in read
    assert ["Facebook → Facebook", "Chance: 0.9", "Reward: −1"] in read


def test_any_process_is_laid_out_with_the_agent_and_its_step_in_view(app):
    for count, ways in ((1, 1), (2, 2), (5, 2), (9, 1), (12, 2), (40, 3), (300, 12)):
        scene = Scene.of(tangle(count, ways))
        for step in range(4):
            app.show(scene.at(0, step))
            view, frame = app.view("experience"), app.picture.frame
            assert frame.episode.states[frame.step] in view.graph().nodes
            assert view.prepared.links.of_row[frame.rows[frame.step]] in view.arrows(view.graph())
            assert_tidy(view)


def test_clicking_an_aliased_state_chooses_the_observed_state(open_window):
    app = open_window(scene_of("aliased-corridor"))
    view = app.view("experience")
    hidden = app.scene.environment.process.states.index("corridor from right")
    at = point(view.graph().nodes[hidden].centre)
    assert texts(view.readout(at))[:2] == ["corridor", "True: 0.500"]
    QTest.mouseClick(view.surface, LEFT_BUTTON, pos=at.toPoint())
    assert app.scene.state == "corridor"


def test_all_eight_episodes_are_listed_and_both_answers_given(open_window):
    app = open_window(scene_of("ab").at(8), (1024, 768))
    episodes = app.view("experience").episodes()
    lines = ["".join(texts(episodes.line(k))) for k in episodes.shown]
    assert lines == ["A, 0, B, 0", *["B, 1"] * 6, "B, 0"]
    said = app.view("inferred").describe()
    assert "B → end; 6/8; Reward: +1" in said
    assert "A; Batch TD(0): 0.750; Batch Monte-Carlo: 0.000" in said


def test_a_long_list_follows_the_present_step_and_marks_what_was_cut_off(open_window):
    long = ",".join(f"s{t % 7},{t}" for t in range(200)) + ",s0"
    app = open_window(Scene.of(data(*["A,1"] * 300, long, *["A,1"] * 300)), (1024, 768))
    for step in (1, 57, 120, 199):
        app.show(app.scene.at(300, step))
        episodes = app.view("experience").episodes()
        assert {299, 300, 301} <= set(episodes.shown)
        line = "".join(texts(episodes.line(300)))
        assert f"s{(step - 1) % 7}, {step - 1}, s{step % 7}" in line
        assert line.endswith("(cut off)")


def test_the_inferred_process_explains_when_td_has_no_answer(open_window):
    app = open_window(replace(Scene.of(data("A,1,B,1,A")).at(1), panels=(("inferred",),)))
    assert "closed loop that never ends" in app.view("inferred").describe()


def test_the_trip_reads_out_plain_values_beside_the_totals(open_window):
    app = open_window(scene_of("driving-home").at(0, 3))
    assert "(meets a slow truck); 30 minutes have passed" in app.view("experience").describe()
    values = app.view("values")
    assert texts(values.readout(values.plot.to_pixels(1, 45)))[2:] == [
        "TD(0): 30.0 to go, 40.0 → 35.0 in all",
        "Monte-Carlo: 35.0 to go, 40.0 in all",
    ]
    assert values.table()[2] == ("car", 30, 35, pytest.approx(36), 5, 40, 35, 40, 40)


def test_the_cues_traces_and_the_blame_follow_the_learner(open_window):
    app = open_window(scene_of("bell-light").at(1))
    said = app.view("cues").describe()
    assert "E(bell) = 1.952; E(light) = 1.000" in said
    assert "light takes the blame for the shock up to γλ = 0.544, and the bell beyond" in said
    app.show(app.scene.with_learner(1, Learner("mc")))
    assert "keeps no traces" in app.view("cues").describe()


def test_the_menu_chooses_the_state_in_the_weights_panel(open_window):
    app = open_window(scene_of("drifting-walk").at(4))
    assert app.view("weights").table()[1:3] == [
        ("initial value", 0, pytest.approx(0.9**4)),
        (1, 0.25, pytest.approx(0.0729)),
    ]
    app.choose("State whose past is weighed", "E")
    assert app.scene.state == "E"
    app.show(app.scene.with_learner(1, Learner("td0")))
    assert "TD(0) (no weights: it builds on other estimates)" in app.view("weights").describe()


def test_graph_trip_cue_and_weight_views_draw_any_learner_at_any_moment(open_window):
    app = open_window(size=(1024, 700))
    wild = Learner("td-lambda", alpha=1.0, lam=1.0, initial=50.0)
    offline = Learner("mc", alpha=1.0, updates="offline")
    learners = {1: wild, 2: offline, 3: Learner("dp"), 4: Learner("td0", updates="batch")}
    panels = (("experience", "values"), ("inferred", "cues"), ("weights",))
    names = ("ab", "bell-light", "driving-home", "loop", "student")
    for environment in (*map(built_in, names), data("A,1,B,1,A"), tangle(70, 2)):
        scene = replace(Scene.of(environment), learners=learners, panels=panels)
        for position in ((0, 0), (0, 1), (12, 0)):
            app.show(scene.at(*position))
            app.window.grab()
            for view in app.bench.stage.views.values():
                view.readout(QPointF(view.surface.rect().center()))
                header, *rows = view.table()
                assert view.describe()
                assert all(len(row) == len(header) for row in rows)


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_the_walks_inferred_process_reads_from_left_to_right(open_window, size):
    panels = (("experience", "update"), ("inferred", "values"))
    scene = replace(Scene.of(built_in("random-walk")).at(20), panels=panels)
    nodes = open_window(scene, size).view("inferred").graph().nodes
    assert (np.diff([nodes[state].centre.real for state in range(5)]) > 0).all()


def test_the_weight_left_on_the_initial_value_has_its_own_bar(open_window):
    learners = {1: Learner("mc", alpha=0.1, visits="first")}
    scene = replace(Scene.of(built_in("random-walk")).at(10), learners=learners)
    view = open_window(replace(scene, panels=(("weights",),))).view("weights")
    read = view.readout(view.plot.to_pixels(view.plot.axes[0].low / 2, 0.1))
    assert texts(read) == ["V₀, the initial value", f"Monte-Carlo: {0.9**10:.3g}"]


def test_the_inferred_process_gives_no_monte_carlo_answer_without_a_return(open_window):
    scene = replace(scene_of("gridworld-continuing").at(3), panels=(("inferred",),))
    view = open_window(scene).view("inferred")
    said, (_, *rows) = view.describe(), view.table()
    assert "Batch Monte-Carlo: –" in said and "Batch Monte-Carlo: 0" not in said
    assert rows and all(np.isnan(row[-1]) and np.isfinite(row[-2]) for row in rows)
