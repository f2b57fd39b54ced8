from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.learner import Learner
from tdsim.ui.panels.update import as_many_as_fit
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of
from tests.support import data


def hover(view, point):
    QTest.mouseMove(view.plot.viewport(), point.toPoint())
    return [line.text for line in view.readout(view.surface.hovered)]


def test_the_strip_holds_each_visit_decayed_by_its_age(app):
    app.click("Step", times=3)  # C, B, C
    header, *rows = app.view("traces").table()
    assert dict(zip(header, rows[-1], strict=True)) == pytest.approx(
        {"step": 3, "A": 0, "B": 0.6, "C": 1.36, "D": 0, "E": 0}
    )


def test_without_traces_the_strip_counts_updates_and_says_so(app):
    app.press("L", "Right")
    assert "waits for the episode to end" in app.view("update").describe()
    app.press("E")
    strip = app.view("traces")
    assert "no traces" in strip.caption.text()
    header, *rows = strip.table()
    path = "CBCBABABABCBCDCDEDCBABA"
    assert rows[-1][1:] == tuple(path.count(state) for state in header[1:])
    assert not any(any(row[1:]) for row in rows[:-1])


def test_each_update_at_an_episodes_end_can_be_inspected(app):
    app.press("L", "E")
    assert "V(C) ← 0.500 + 0.03 × (−0.500) = 0.485" in app.view("update").describe()
    app.click("Next update", times=2)
    assert "V(C) ← 0.485 + 0.03 × (−0.485) = 0.470" in app.view("update").describe()


def test_hovering_reads_out_values(app):
    values, error = app.view("values"), app.view("error")
    assert hover(values, values.plot.to_pixels(4, 0.3))[:3] == ["E", "True: 0.833", "TD(λ): 0.500"]
    assert (
        hover(error, error.plot.to_pixels(0, 0.1) + QPointF(1, 0))[1] == "TD(λ): 0.236, mean 0.236"
    )


def test_log_axes_put_a_decade_at_equal_distances(app):
    app.click("Logarithmic episode axis")
    app.click("Logarithmic error axis")
    plot = app.view("error").plot
    a, b, c = (plot.to_pixels(x, x / 1000) for x in (1, 10, 100))
    assert (b.x(), b.y()) == pytest.approx(((a.x() + c.x()) / 2, (a.y() + c.y()) / 2))


def test_the_error_axis_has_room_for_a_noisy_run(app):
    app.click("+100")
    app.type("Learner 1 alpha", "0.55")
    assert 0.3 < app.picture.frame.track.errors.max() < app.view("error").plot.axes[1].high


def test_axes_hold_still_while_the_run_goes_on(app):
    axes = [app.view(panel).plot.axes for panel in ("values", "error")]
    for episodes in (1, 37, 100):
        app.drag("Timeline", episodes)
        assert [app.view(panel).plot.axes for panel in ("values", "error")] == axes


def test_divergence_is_shown_and_the_app_carries_on(app):
    app.choose("Environment", "Long random walk")
    scale = app.view("error").plot.axes[1]
    app.type("Learner 1 alpha", "1")
    app.type("Learner 1 lambda", "1")
    app.click("+100")
    assert "diverged at episode" in app.view("error").describe()
    assert "diverged at episode" in app.view("values").plot.warnings[0].text
    assert "diverged at episode" in app.view("update").describe()
    assert app.view("error").plot.axes[1] == scale
    for _ in range(app.picture.frame.track.diverged_at + 1):  # through the blow-up itself
        app.press("E" if app.scene.position < (100, 0) else "Home")
        app.window.grab()
    app.type("Learner 1 alpha", "0.01")
    assert app.picture.frame.track.diverged_at is None


@pytest.mark.parametrize("size", [(1024, 700), (1366, 768), (1920, 1080), (3840, 2160)])
def test_no_label_or_button_is_clipped(open_window, size):
    app = open_window(size=size)
    app.press("A", "A", "E")
    for title in (algorithm.title for algorithm in ALGORITHMS.values()):
        app.choose("Learner 1 algorithm", title)
        assert (app.window.width(), app.window.height()) == size
        for widget in app.window.findChildren(QLabel) + app.window.findChildren(QAbstractButton):
            if widget.isVisible() and not (isinstance(widget, QLabel) and widget.wordWrap()):
                assert widget.width() >= widget.sizeHint().width(), widget.text()


def test_an_empty_logarithmic_error_plot_says_why(app):
    app.show(replace(app.scene, log_episodes=True, means_hidden=True))
    assert "logarithmic axis has no 0" in app.view("error").describe()
    app.click("Episode")
    assert "logarithmic" not in app.view("error").describe()


def test_a_level_curve_on_the_axis_is_drawn_evenly_at_its_full_width(app):
    plot = app.view("error").plot
    plot.begin(Axis("x", 0, 40), Axis("y", 0, 1))
    plot.curve(range(41), np.zeros(41), theme.pen("#ff0000", theme.THICK))
    plot.end()
    image, bottom = plot.grab().toImage(), round(plot.area.bottom())
    xs = range(round(plot.area.center().x()), round(plot.area.right()) - 9)
    assert len({image.pixel(x, bottom - 2) for x in xs}) == 1
    assert {image.pixelColor(xs[0], y).name() for y in (bottom - 1, bottom)} == {"#ff0000"}


def test_the_strips_columns_start_wide_in_a_long_episode_and_seldom_narrow(app):
    scene, widths = Scene.of(built_in("gridworld-continuing")), []
    for steps in (1, 16, 17, 48, 49):
        app.show(replace(scene.at(0, steps), panels=(("traces",),)))
        widths.append(app.view("traces").prepared.cells.shape[1])
    assert widths[:4] == [16, 16, 48, 48]
    assert widths[4] > 48


def test_mean_curves_are_extended_when_the_run_passes_their_end(app, qtbot):
    pictures = app.bench.pictures
    app.rest()
    app.bench.player.go_to(150)
    qtbot.waitUntil(lambda: pictures.picture.averages[1].milestones[-1] == 200, timeout=20_000)


def test_small_increments_get_the_decimals_that_they_need(app):
    learner = Learner("td-lambda", 0.0004, lam=0.5)
    app.show(Scene(data("A,0,B,1"), 1.0, {1: learner}, horizon=1).at(0, 2))
    assert app.view("update").describe().endswith("B: +0.0004 A: +0.0002")


def test_increments_that_round_to_nothing_or_have_no_room_give_way_to_an_ellipsis(app):
    learner = Learner("td-lambda", 0.1, lam=0.05)
    app.show(Scene(data("A,0,B,0,C,-1"), 1.0, {1: learner}, horizon=1).at(0, 3))
    assert app.view("update").describe().endswith("C: −0.100 B: −0.005 …")
    phrases, font = ["A: +0.100", "B: +0.050", "C: +0.025"], theme.font(theme.SMALL)
    each = width_of(phrases[0], font)
    assert as_many_as_fit(phrases, 4 * each) == phrases
    assert as_many_as_fit(phrases, 3 * each) == [*phrases[:2], "…"]


@pytest.mark.parametrize(("states", "ending"), [(12, "S11: +0.100"), (13, "S11: +0.100 …")])
def test_more_than_twelve_increments_end_in_an_ellipsis(app, states, ending):
    episode = ",0,".join(f"S{state}" for state in range(states)) + ",1"
    app.show(Scene(data(episode), 1.0, {1: Learner("td-lambda", 0.1, lam=1)}, horizon=1).at(1))
    assert app.view("update").describe().endswith(ending)


def test_the_strip_always_names_the_state_that_the_latest_step_left(open_window):
    scene = Scene.of(built_in("random-walk-19"))
    app = open_window(scene, (1024, 768))
    for step in range(1, 9):
        app.show(scene.at(0, step))
        view = app.view("traces")
        plot, left = view.plot, app.picture.frame.episode.states[step - 1]
        ticks = plot.axes[1].ticks(plot.up.shown, plot.up.length, upright=True)
        places, names = zip(*ticks, strict=True)
        assert scene.environment.states[left] in names and 2 < len(names) < 19
        assert np.diff(sorted(plot.y_of(np.array(places)))).min() >= theme.px(14)


def test_learners_are_named_when_neither_their_cards_nor_their_values_are_on_show(app):
    legend = app.bench.legend
    assert not legend.isVisible()
    app.click("Enlarge error")
    assert legend.isVisible()
    assert legend.names == {1: "TD(λ)", 2: "Monte-Carlo"}
    app.click("Enlarge error")
    assert not legend.isVisible()


def test_shaded_states_have_a_key_unless_the_strip_has_one(app):
    assert not app.all("Shading: the chosen learner's traces")
    app.show(replace(app.scene, panels=(("experience",),)))
    assert app.all("Shading: the chosen learner's traces")
    app.show(replace(app.scene, chosen=2))  # Monte-Carlo shades nothing
    assert not app.all("Shading: the chosen learner's traces")


@pytest.mark.parametrize(("name", "said"), [("gridworld-continuing", True), ("gridworld", False)])
def test_monte_carlo_says_why_it_learns_nothing_where_no_episode_ends(app, name, said):
    app.show(Scene.of(built_in(name)).at(3))
    assert ("no episode has ended" in app.view("values").caption.text()) == said
