"""Learning as it is drawn: the error's arcs, coloured terms and the pseudocode's lit lines."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.flow import flow_of
from tdsim.engine.analysis.listing import listing_of
from tdsim.engine.simulation import Simulation
from tdsim.files.tables.notation import parse_notation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import plain
from tdsim.model.notation.terms import Term
from tdsim.ui.app.launch import first_scene
from tdsim.ui.panels.common import learning
from tdsim.ui.theme import theme

TRACES = Learner("td-lambda", 0.5, lam=0.5)


def frame_of(learner, *position):
    scene = Scene.of(parse_notation("A,0,B,0,C,1", "Three steps"))
    return Simulation().frame(replace(scene, learners={1: learner}).at(*position))


def test_the_error_reaches_states_in_proportion_to_their_traces():
    flow = flow_of(frame_of(TRACES, 1))
    assert flow.label == "δ = 1.00"
    assert flow.shares == {2: 1, 1: 0.5, 0: 0.25}
    assert flow.changes == {2: 0.5, 1: 0.25, 0: 0.125}


def test_a_summed_error_travels_but_changes_nothing_until_the_end():
    summing = Learner("td0", 0.5, initial=1.0, updates="offline")
    scene = replace(frame_of(summing, 0, 1).scene, gamma=0.5)
    flow = flow_of(Simulation().frame(scene))
    assert (flow.label, flow.shares, flow.changes) == ("δ = −0.50", {0: 1}, {})


def test_a_return_runs_back_along_the_episode_once_that_has_ended():
    assert not flow_of(frame_of(Learner("mc", 0.5), 0, 2)).label
    flow = flow_of(frame_of(Learner("mc", 0.5), 1))
    assert flow.trail == ((3, 2), (2, 1), (1, 0))
    assert flow.changes == {0: 0.5, 1: 0.5, 2: 0.5}
    assert flow.arrival(2) < flow.arrival(1) < flow.arrival(0)


@pytest.mark.parametrize("algorithm", ["mc", "n-step", "lambda-return"])
def test_methods_without_a_td_error_never_write_delta(algorithm):
    frame = frame_of(Learner(algorithm), 1)
    shown, lines = explain(frame), (line.text for line in listing_of(frame).lines)
    assert "δ" not in "".join([*shown.working, *shown.result, flow_of(frame).label, *lines])


def test_methods_that_wait_for_the_end_are_never_called_online():
    for algorithm in ("mc", "lambda-return"):
        said = [
            Learner(algorithm, updates=each).phrase("updates") for each in ("online", "offline")
        ]
        assert said == ["in order", "summed"]
    assert Learner("td0").phrase("updates") == "online"


def running(learner, *position):
    listing = listing_of(frame_of(learner, *position))
    return [plain(line.formula) for line, runs in zip(*listing, strict=True) if runs]


def test_the_running_lines_follow_the_log():
    assert running(Learner("td0"), 0) == ["Set every V(s) to its initial value"]
    assert running(Learner("td0"), 0, 1) == ["δ ← R + γ V(S′) − V(S)", "V(S) ← V(S) + α δ"]
    assert running(Learner("mc"), 0, 2) == ["Follow the policy to the end, at time T"]
    summing = Learner("td0", updates="offline")
    assert running(summing, 0, 1)[-1] == "Σ(S) ← Σ(S) + δ"
    assert "V(s) ← V(s) + α Σ(s)" in running(summing, 1)[-1]
    assert "E(S) ← 1" in running(replace(TRACES, trace="replacing"), 1)


@pytest.mark.parametrize("algorithm", ALL_ALGORITHMS)
def test_every_method_has_pseudocode_that_updates(algorithm):
    scene = Scene.of(built_in("gridworld"), task=ALL_ALGORITHMS[algorithm].task)
    frame = Simulation().frame(replace(scene, learners={1: Learner(algorithm)}))
    assert any("←" in line.text for line in listing_of(frame).lines)


def pixels_in(widget, colour):
    image = widget.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.count_nonzero(pixels[::2, ::2] == QColor(colour).rgb())


def test_every_drawing_shows_the_error_in_a_still_picture(app):
    for name in ("random-walk", "student", "gridworld", "driving-home", "bell-light", "blackjack"):
        learners = {1: replace(TRACES, initial=0.3)}
        scene = replace(Scene.of(built_in(name)), learners=learners, panels=(("experience",),))
        app.show(scene.at(1))
        assert pixels_in(app.view("experience").surface, theme.palette().error) > 20, name


@pytest.mark.parametrize(("size", "written"), [((1090, 550), False), ((1280, 720), True)])
def test_changes_are_written_on_the_walk_only_where_its_states_are_large(
    open_window, monkeypatch, size, written
):
    view, texts = open_window(first_scene().at(1), size).view("experience"), []
    monkeypatch.setattr(learning, "draw_text", lambda _, box, text, *rest: texts.append(text))
    view.grab()
    assert "δ = −0.50" in texts and ("−0.07" in texts) == written


@pytest.mark.parametrize("length", [1, 3])
@pytest.mark.parametrize("rightwards", [0, 1])
def test_the_walks_agent_leaves_by_the_exit_that_it_took(app, length, rightwards):
    walk = built_in("random-walk", {"length": length, "right-probability": rightwards})
    app.show(Scene.of(walk).at(1))
    view = app.view("experience")
    view.grab()
    [exit_box] = (box for term, box in view.terms.places if term is Term.REWARD)
    assert (exit_box.center().x() > view.surface.width() / 2) == rightwards


def test_a_step_is_animated_unless_steps_come_fast_or_animation_is_off(app):
    view = app.view("experience")

    def step():
        app.bench.player.step()
        app.bench.pictures.settle()

    step()
    assert view.frame.step == 1 and view.motion.learning < 1
    view.motion.moved(1)
    view.motion.moved(1)
    assert view.motion.learning == 1 and not view.flow.label
    app.use_menu("View", "Animate")
    assert view.flow.label
    step()
    assert view.frame.step == 2 and view.motion.learning == 1
    app.use_menu("View", "Animate")


def test_pointing_at_a_term_highlights_what_it_stands_for_and_the_reverse(app):
    app.show(app.scene.at(1))
    views = app.view("update"), app.view("experience")
    for term in (Term.ERROR, Term.ESTIMATE, Term.REWARD, Term.TRACE):
        for pointed, other in (views, views[::-1]):
            app.window.grab()
            box = next(box for each, box in pointed.terms.places if each is term)
            QTest.mouseMove(pointed.surface, box.center().toPoint())
            assert (
                other.terms.lit == [box for each, box in other.terms.places if each is term] != []
            )


def test_the_card_sets_how_fast_the_step_size_shrinks(app):
    app.click("More about learner 2")
    app.click("Learner 2 1/N")
    app.type("Learner 2 p", "0,7")
    assert app.scene.learners[2].alpha == "1/N^0.7"
