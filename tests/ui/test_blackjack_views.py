import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tdsim.engine.analysis.visits import visits_so_far
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene, Steered
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.ui.app.exporting.pictures import image_of, save_picture
from tdsim.ui.panels.blackjack.sheet import Column, Kind
from tdsim.ui.theme import theme
from tdsim.ui.widgets import basics
from tests.driver import LEFT_BUTTON

BLACKJACK = Scene.of(built_in("blackjack"))
STATES = BLACKJACK.environment.states
TRUTH = Column(Kind.VALUES)


def dealt(state, *labels, scene=BLACKJACK):
    """The scene whose first hand starts in `state`, and has the outcomes with these labels."""
    process, rows = scene.environment.process, []
    for label in labels:
        source = process.target[rows[-1]] if rows else process.end
        options = (row for row in process.rows_from(source) if process.outcomes[row].label == label)
        rows.append(next(r for r in options if rows or process.outcomes[r].next_state == state))
    return scene.with_steered(Steered(0, tuple(rows)))


WON = dealt("soft 13 v 2", "is dealt A, 2", "draws a 10", "draws a 7", "dealer makes 19")


def tile_of(view, column, soft):
    return next(t for t in view.sheet.tiles if (t.column, t.soft) == (column, soft))


def test_the_hand_is_told_card_by_card(open_window):
    app = open_window(WON)
    for facts in (
        ("13, usable ace, holding A, 2.", "dealer shows 2", "soft 13 v 2; True: −0.277"),
        ("13, no usable ace, holding A, 2, 10.", "The player draws a 10."),
        ("20, no usable ace, holding A, 2, 10, 7.", "Monte-Carlo: 0.000"),
        ("sticks and the dealer makes 19. Win +1.", "hard 20 v 2", "Monte-Carlo: 1.000"),
    ):
        told = app.view("experience").describe()
        assert [fact for fact in facts if fact not in told] == []
        app.click("Step")


@pytest.mark.parametrize(
    ("state", "labels", "ending"),
    [
        ("hard 19 v 6", ("is dealt 9, 10", "draws a 5"), "24, bust"),
        ("hard 20 v 6", ("is dealt 10, 10", "dealer makes 21"), "Lose −1"),
        ("natural v A", ("is dealt A, 10", "dealer has a natural too"), "Draw 0"),
    ],
)
def test_a_hand_is_told_whichever_way_it_ends(open_window, state, labels, ending):
    assert ending in open_window(dealt(state, *labels).at(1)).view("experience").describe()


def test_cards_that_are_still_to_come_change_nothing_on_screen(open_window):
    lost = dealt("soft 13 v 2", "is dealt A, 2", "draws a 10", "draws a 9")
    app, seen = open_window(), []
    for scene in (WON.at(0, 1), lost.at(0, 1), WON.at(0, 2), lost.at(0, 2)):
        app.show(scene)
        views = app.view("experience"), app.view("values")
        seen.append([(image_of(view), view.describe(), view.table()) for view in views])
    assert seen[0] == seen[1]
    assert seen[2] != seen[3]


@pytest.mark.parametrize("chosen", [1, 2])
def test_the_strip_has_only_this_hands_states(open_window, chosen):
    app = open_window(replace(WON.at(1), chosen=chosen))
    app.click("Traces")
    assert app.view("traces").table()[0][1:] == ("soft 13 v 2", "hard 13 v 2", "hard 20 v 2")
    app.click("+100")
    hand = {STATES[state] for state in app.picture.frame.episode.states[:-1]}
    assert set(app.view("traces").table()[0][1:]) == hand


def test_visits_are_those_on_the_tape_so_far():
    simulation = Simulation()
    for scene in (
        BLACKJACK.at(20_000, 1),
        BLACKJACK.at(7_000),
        BLACKJACK,
        BLACKJACK.at(7_000).with_seed(5),
        WON.at(7_000),
    ):
        frame = simulation.frame(scene)
        counts = Counter(frame.episode.states[: frame.step + 1].tolist())
        for hand in range(frame.number):
            counts.update(frame.tape.episode(hand).states.tolist())
        assert visits_so_far(frame).tolist() == [counts[state] for state in range(200)]


def test_cells_are_where_the_axes_say_and_unvisited_ones_are_hatched(open_window):
    view = open_window(replace(WON.at(1), enlarged="values")).view("values")
    tile, image = tile_of(view, Column(Kind.VALUES, 1), False), image_of(view.surface)

    def colours(total, shown):
        width, height = tile.box.width() / 10, tile.box.height() / 10
        x, y = tile.box.left() + width * (shown - 1), tile.box.top() + height * (21 - total)
        across = range(int(x) + 4, int(x + width) - 4)
        return {image.pixelColor(each, int(y + height / 2)).name() for each in across}

    assert colours(13, 2) == {theme.LIGHT.signed[-1]}  # its one return was +1
    assert theme.LIGHT.muted in colours(15, 5)


def test_hovering_reads_out_and_clicking_or_arrows_choose(open_window):
    app = open_window(WON.at(1))
    view = app.view("values")
    at = tile_of(view, TRUTH, True).rect_of(STATES.index("soft 13 v 2")).center()
    lines = [line.text for line in view.readout(at)]
    assert lines[:3] == ["soft 13 v 2", "True: −0.277", "Monte-Carlo: 1.000, error +1.277"]
    assert lines[-1] == "Visits: 1"
    QTest.mouseClick(view.surface, LEFT_BUTTON, pos=at.toPoint())
    assert app.scene.state == "soft 13 v 2"
    view.surface.setFocus()
    app.press("Left", "Left", "Down", "Down")
    assert (app.scene.state, app.scene.position) == ("hard 21 v A", (1, 0))
    assert "Not visited yet" in view.describe()


def test_the_header_jumps_to_10_000_and_500_000_hands(open_window):
    app = open_window(BLACKJACK)
    for hands in (500_000, 10_000):
        app.click(f"Jump to {hands:,} hands")
        assert app.scene.position == (hands, 0)
        header, *rows = app.view("values").table()
        visits = [row[header.index("visits")] for row in rows]
        assert visits[0] > 0 and sum(visits) == app.picture.frame.tape.steps_before(hands)


def test_surfaces_turn_by_mouse_and_by_keyboard(open_window):
    app = open_window(replace(BLACKJACK.at(2_000), enlarged="values"))
    app.click("Show as surfaces")
    view = app.view("values")

    def place(total, shown):
        tile = tile_of(view, TRUTH, True)
        return tile.surface_plot.place_of(view.numbers_of(tile), total - 12, shown - 1)

    assert view.readout(place(21, 6))[0].text == "soft 21 v 6"
    near, before = place(12, 10), image_of(view.surface)
    QTest.mousePress(view.surface, LEFT_BUTTON, pos=near.toPoint())
    QTest.mouseMove(view.surface, near.toPoint() + QPoint(-40, 0))
    QTest.mouseRelease(view.surface, LEFT_BUTTON, pos=near.toPoint() + QPoint(-40, 0))
    dragged = place(12, 10)
    assert dragged.x() < near.x() - 10 and app.scene.state is None
    assert image_of(view.surface) != before
    view.surface.setFocus()
    app.press("Right")
    assert place(12, 10).x() > dragged.x() and app.scene.position == (2_000, 0)
    QTest.mouseClick(view.surface, LEFT_BUTTON, pos=place(21, 6).toPoint())
    assert app.scene.state == "soft 21 v 6"


def test_hidden_truth_is_not_given_away_by_the_errors(open_window):
    app = open_window(replace(BLACKJACK.at(500), truth_hidden=True))
    view = app.view("values")
    assert view.table()[0] == ("state", "1: Monte-Carlo", "2: TD(λ)", "visits")
    shown = {tile.column for tile in view.sheet.tiles}
    assert shown == {Column(Kind.VALUES, 1), Column(Kind.VALUES, 2), Column(Kind.VISITS)}
    assert "True" not in app.view("experience").describe()
    assert not any("error" in line.text for line in view.lines_for(0))


@pytest.mark.parametrize("surfaces", [False, True])
def test_four_learners_export_as_vectors(open_window, tmp_path, surfaces):
    scene = BLACKJACK.with_new_learner(Learner("dp")).with_new_learner(Learner("td0", initial=1e6))
    view = open_window(replace(scene.at(50), surfaces=surfaces), (1024, 700)).view("values")
    assert np.max(view.frame.tracks[4].values) == 1e6
    save_picture(view.surface, tmp_path / "maps.pdf")
    written = (tmp_path / "maps.pdf").read_bytes()
    widths = {int(width) for width in re.findall(rb"/Width (\d+)", written)}
    assert b"/Font" in written and widths == {10, 64}  # the only images are cells and colour bars
    assert b"/DCTDecode" not in written  # and they keep their exact colours


@pytest.mark.parametrize(("surfaces", "mark"), [(False, "outlined"), (True, "dot")])
def test_the_key_explains_hatching_and_outline_once_at_any_width(
    open_window, monkeypatch, surfaces, mark
):
    app = open_window(replace(BLACKJACK, surfaces=surfaces).at(20), size=(1920, 1080))
    written = []
    monkeypatch.setattr(basics, "draw_text", lambda _, at, text, *rest: written.append(text))
    for width, panels in ((1920, ("values",)), (1024, ("values",)), (1024, ("values", "error"))):
        app.window.resize(width, 768)
        app.show(replace(app.view("values").scene, panels=(panels,)))
        view = app.view("values")  # which may repaint the window
        written.clear()
        view.grab()
        assert sum(f"hatched: not visited    {mark}: this hand" in text for text in written) == 1
