"""What the views keep whole where room is short."""

from dataclasses import replace
from itertools import product

import pytest
from PySide6.QtCore import QSize

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import NAME_CLOSES, NAME_OPENS
from tdsim.ui.app.launch import opening_size
from tdsim.ui.explore.sidebar import Sidebar
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.theme.typesetting import formula_width, wrap

SMALL = (1024, 768)
FOUR = dict(enumerate(map(Learner, ("mc", "td-lambda", "n-step", "true-online")), start=1))
INFERRED = (("experience", "update"), ("inferred", "values"))


@pytest.mark.parametrize("name", ["student", "aliased-corridor", "loop", "random-walk"])
def test_every_arrow_of_a_built_in_graph_is_labelled(open_window, name):
    scene = replace(Scene.of(built_in(name)).at(99), panels=INFERRED)
    app = open_window(scene, SMALL)
    for learners in (scene.learners, FOUR):
        app.show(replace(scene, learners=learners))
        for panel in ("inferred",) if name == "random-walk" else ("inferred", "experience"):
            view = app.view(panel)
            assert view.graph().left_out is None
            assert all(arrow.label for arrow in view.arrows(view.graph()).values())


def test_the_students_states_are_named_in_full_under_a_narrow_plot(open_window):
    scene = replace(Scene.of(built_in("student")), panels=INFERRED)
    plot = open_window(scene, SMALL).view("values").plot
    ticks = plot.axes[0].ticks(plot.across.shown, plot.area.width())
    assert [text.strip() for _, text in ticks] == ["C1", "C2", "C3", "Pass", "Pub", "Facebook"]


def test_a_formula_breaks_inside_brackets_only_if_it_must_and_never_inside_a_name(app):
    rule = "V + α (δ + Δ) − Δ [s = S]"
    room = formula_width(rule, 20) - 1
    assert wrap(rule, 20, room) == ["V + α (δ + Δ)", "− Δ [s = S]"]
    name = f"{NAME_OPENS}a + (b{NAME_CLOSES}"
    assert wrap(f"{name} = [1 + 2]", 20, 1) == [name, "= [1", "+ 2]"]


def test_a_learners_short_name_keeps_the_setting_that_distinguishes_it():
    learners = {1: Learner("mc", alpha=0.1), 2: Learner("mc", alpha=0.5)}
    wordings = learner_wordings(replace(Scene.of(built_in("loop")), learners=learners), 2)
    assert wordings[:2] == ("Monte-Carlo, α 0.5", "MC, α 0.5")
    assert wordings[-1] == "2"


def test_layouts_are_offered_as_buttons_whenever_those_fit(open_window):
    app = open_window(size=(1024, 768))
    assert app.all("Unified map")
    app.window.look.style_for_presenting(True)
    app.window.look.change_zoom(4)
    app.rest()
    assert app.all("View") and not app.all("Unified map")
    app.window.look.style_for_presenting(False)
    app.rest()
    assert app.all("Unified map") and not app.all("View")


def test_the_traces_view_has_room_for_each_of_the_students_states_and_arrows(open_window):
    app = open_window(Scene.of(built_in("student")), SMALL)
    app.click("Traces")
    plot = app.view("traces").plot
    named = {name for _, name in plot.axes[1].ticks(plot.up.shown, plot.up.length, upright=True)}
    assert named >= set(app.scene.environment.states)
    graph = app.view("experience")
    assert all(arrow.label for arrow in graph.arrows(graph.graph()).values())


def test_on_a_small_laptop_the_window_opens_with_both_learners_in_view(open_window):
    assert opening_size(QSize(1920, 1080)) == (1728, 972)
    assert QSize(1024, 768).expandedTo(QSize(*opening_size(QSize(1024, 768)))) == QSize(1024, 768)
    app = open_window(size=opening_size(QSize(1366, 768)))
    assert app.window.findChild(Sidebar).verticalScrollBar().maximum() == 0


def test_every_tab_and_editor_fits_the_window_of_a_scaled_laptop(open_window):
    app = open_window(size=(1090, 550))

    def assert_fits():
        app.rest()
        assert (
            app.window.size()
            == QSize(1090, 550)
            == app.window.size().expandedTo(app.window.minimumSizeHint())
        )

    for entry in ("Type episodes", "Edit a process", "Paint a grid"):
        app.use_menu("Edit", entry)
        assert_fits()
        assert app.window.explore.sidebar.verticalScrollBar().maximum() == 0
    for tab in ("Study", "Lessons"):
        app.window.show_tab(tab)
        assert_fits()
    app.window.start_first_lesson()
    assert_fits()
    app.press("F1")
    assert app.find("Keyboard shortcuts").window().height() <= 550


@pytest.mark.parametrize("name", ["random-walk-19", "drifting-walk", "bell-light", "driving-home"])
def test_a_plot_can_be_painted_however_little_room_it_has(open_window, name):
    app = open_window(Scene.of(built_in(name)).at(1))
    plots = [plot for plot in app.bench.stage.findChildren(Plot) if plot.isVisible()]
    assert plots
    for plot, size in product(plots, product((1, 30, 70, 400), repeat=2)):
        plot.resize(*size)
        assert plot.grab().size().toTuple() == size  # an error in painting fails the test too
