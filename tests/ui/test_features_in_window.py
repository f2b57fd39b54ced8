"""Features in the window: the card, the value plot, Baird's switches, and every other panel."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from tdsim.engine.analysis.choices import next_state_of
from tdsim.engine.analysis.flow import flow_of
from tdsim.engine.analysis.listing import listing_of
from tdsim.engine.analysis.strip import present_traces
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import save_document
from tdsim.model.documents.presets import all_presets
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.panels import PANELS


def scene_of(name, learner, **changes):
    scene = Scene.of(built_in(name), task=learner.method.task)
    return replace(scene, learners={1: learner}, horizon=2, **changes)


def columns(view):
    header, *rows = view.table()
    return dict(zip(header, zip(*rows, strict=True), strict=True))


def test_the_card_chooses_features_with_their_alpha_and_undo_takes_them_back(app, tmp_path):
    app.show(before := scene_of("random-walk-19", Learner("td0", "1/N")))
    assert not app.all("Learner 1 features") and not app.all("Weighted error")
    app.click("More about learner 1")
    app.choose("Learner 1 features", "Tiles")
    assert (app.scene.learner.features, app.scene.learner.alpha) == ("tiles:3x3", 0.03)
    app.type("Learner 1 tilings, shifted tilings, typed", "2")
    assert (app.scene.learner.features, app.scene.learner.alpha) == ("tiles:3x2", 0.05)
    save_document(app.scene, tmp_path / "tiles.tdsim")
    assert read_document(tmp_path / "tiles.tdsim").learners == app.scene.learners
    app.window.setFocus()
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.scene.learners == before.learners


def test_a_feature_file_that_misses_a_state_is_refused_and_a_whole_one_is_used(app, tmp_path):
    app.show(scene_of("ab", Learner("td0")))
    app.click("More about learner 1")
    app.choose("Learner 1 features", "Groups")
    assert "give their features in a file" in app.dismiss_message()
    (path := tmp_path / "x.csv").write_text("state,bias\nA,1\n")
    app.choose("Learner 1 features", "Features from a file…")
    app.answer_file_dialog(path)
    assert "miss the state 'B'" in app.dismiss_message()
    assert app.scene.learner.features is None
    path.write_text("state,bias\nA,1\nB,1\n")
    app.choose("Learner 1 features", "Features from a file…")
    app.answer_file_dialog(path)
    app.show(app.scene.at(8))
    a, b = app.picture.frame.track.values
    assert a == b > 0


def test_the_value_plot_has_the_fits_and_the_error_says_how_it_is_weighted(app):
    learner = Learner("td-lambda", lam=0.0, features="groups:10")
    app.show(scene_of("random-walk-1000", learner))
    shown = {name: np.array(each) for name, each in columns(app.view("values")).items()}
    visits, truth = shown["share of visits"], shown["true value"]
    for name, error in (("Best fit", 0.05438), ("1: TD fixed point, λ 0", 0.11674)):
        assert (visits @ (shown[name] - truth) ** 2) ** 0.5 == pytest.approx(error, abs=1e-5)
    assert app.view("error").heading.text() == "μ-weighted RMS error"
    assert app.view("error").table()[1][1] == pytest.approx((visits @ truth**2) ** 0.5)
    app.click("Weighted error")
    assert app.view("error").heading.text() == "Unweighted RMS error"
    assert app.view("error").table()[1][1] == pytest.approx(np.mean(truth**2) ** 0.5)
    app.show(app.scene.with_learner(1, replace(learner, lam=1.0)).at(1))
    at_one = columns(app.view("values"))["1: TD fixed point, λ 1"]
    np.testing.assert_allclose(at_one, shown["Best fit"], atol=1e-9)
    app.show(replace(app.scene.with_learner(1, learner), truth_hidden=True))
    assert "moved 100 estimates" in app.view("experience").describe()
    assert "Best fit" not in columns(app.view("values"))


def test_baird_diverges_only_with_all_three_switches_on(app):
    app.show(Scene.of(built_in("baird")).at(5))
    assert columns(app.view("weight-history"))["w8"][-1] > 30
    for part in ("Bootstrapping", "Features", "Off-policy"):
        app.click(f"{part} switch")
        assert not app.find(f"{part} switch", QAbstractButton).isChecked()
        assert abs(app.picture.frame.track.values).max() <= 12
        app.click(f"{part} switch")
        assert app.picture.frame.track.values.max() > 30


def test_drawings_show_the_states_that_share_an_update_and_a_trace():
    scene = scene_of("random-walk-19", Learner("td-lambda", lam=0.0, features="groups:4"))
    frame = Simulation().frame(scene.at(1))
    group = set(range(5)) if frame.episode.rewards[-1] < 0 else set(range(15, 19))
    assert set(flow_of(frame).changes) == set(np.flatnonzero(present_traces(frame))) == group


@pytest.mark.parametrize("algorithm", ["sarsa", "q-learning", "double-q"])
def test_the_next_actions_listed_are_valued_as_the_learner_valued_them(algorithm):
    scene, simulation = scene_of("cliff", Learner(algorithm, features="groups:3")), Simulation()
    for step in range(20, 30):
        frame = simulation.frame(scene.at(0, step))
        if shown := next_state_of(frame.scene, frame.track):
            used = shown.values.max() if algorithm == "double-q" else shown.worth
            assert np.isclose(shown.values[shown.used], used).any()


@pytest.mark.parametrize(
    ("learner", "line"),
    [
        (Learner("td0"), "$w ← w + α δ x(S)$"),
        (Learner("td-lambda"), "$w ← w + α δ z$"),
        (Learner("true-online"), "$w ← w − α Δ x(S)$"),
        (Learner("mc"), "$w ← w + α [G_{t} − V(S_{t})] x(S_{t})$"),
        (Learner("sarsa-lambda"), "$z ← z + x(S, A)$"),
    ],
)
def test_the_algorithm_is_written_for_weights(learner, line):
    frame = Simulation().frame(scene_of("gridworld", replace(learner, features="groups:2")))
    assert line in [each.text.strip() for each in listing_of(frame).lines]


@pytest.mark.parametrize(
    ("name", "learners"),
    [
        ("random-walk", [Learner("mc", updates="batch"), Learner("td0", updates="batch")]),
        ("random-walk", [Learner("td-lambda", updates="offline"), Learner("tdc")]),
        ("driving-home", [Learner("true-online", 0.01), Learner("n-step", 1.0)]),
        ("cliff", [Learner("double-q", 0.01)]),
    ],
)
def test_every_panel_draws_and_describes_a_learner_with_features(app, name, learners):
    for learner in learners:
        scene = scene_of(name, replace(learner, features="fourier:2"))
        names = [each for each, panel in PANELS.items() if panel.applies(scene)]
        rows = tuple(tuple(names[i : i + 5]) for i in range(0, len(names), 5))
        app.show(replace(scene, panels=rows).at(2))
        assert not app.bench.pictures.problem
        assert all(view.describe() and view.table() for view in app.bench.panels())
        app.window.grab()


def test_study_draws_values_by_state_and_weights_by_episode(app):
    for name, across, words in (("figure-9.1", "state", "Truth"), ("figure-11.2", "episode", "w8")):
        app.window.show_document(replace(all_presets()[name].study, episodes=2, runs=2))
        app.window.finish()
        card = app.window.study.figure
        assert across in card.table()[0] and words in card.describe()
        assert "best" not in card.describe().casefold()
        app.window.grab()
