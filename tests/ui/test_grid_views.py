from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import of_grid
from tdsim.model.processes.grid import Grid
from tdsim.ui.app.exporting.pictures import image_of
from tdsim.ui.panels.grid.board import Board
from tdsim.ui.panels.grid.experience import draw_lined_arrow
from tdsim.ui.theme import theme
from tests.driver import LEFT_BUTTON

# From the start: up, right, a jump, and right into the terminal cell.
ROUTE = Grid(
    2,
    4,
    walls=frozenset({(1, 1)}),
    terminals=frozenset({(1, 3)}),
    rewards={(1, 3): 10},
    jumps={(0, 1): ((1, 2), 2)},
    arrows={(1, 0): "up", (0, 0): "right", (1, 2): "right"},
    start=(1, 0),
)
ROUTED = Scene.of(of_grid("Route", ROUTE)).with_learner(1, Learner("td-lambda", 1.0, lam=0.5))


def fill(view, board, cell):
    box = board.rect_of(cell)
    at = box.topLeft() + QPointF(box.width() * 0.15, box.height() * 0.85)
    return image_of(view.surface).pixelColor(at.toPoint()).name()


def said(view, board, cell):
    return [line.text for line in view.readout(board.centre(cell))]


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (40, 50), (1, 2_000), (2_000, 1)])
def test_every_cell_is_found_where_it_is_drawn(qapp, shape):
    box = QRectF(10, 20, 400, 300)
    board = Board(Grid(*shape), box)
    assert box.adjusted(-1, -1, 1, 1).contains(board.rect)
    assert [board.cell_at(board.centre(cell)) for cell in board.cells] == board.cells
    assert board.cell_at(board.rect.topLeft() - QPointF(0.1, 0.1)) is None


def test_the_agent_follows_the_route_into_the_terminal_cell(open_window):
    app = open_window(ROUTED)
    for cell in ((1, 0), (0, 0), (0, 1), (1, 2), (1, 3)):
        view = app.view("experience")
        disc = view.board.centre(cell) + QPointF(1, 1) * view.board.side * 0.1
        assert image_of(view.surface).pixelColor(disc.toPoint()).name() == theme.LIGHT.ink
        app.click("Step")


def test_traces_fade_along_the_route(open_window):
    view = open_window(ROUTED.at(0, 3)).view("experience")
    board, route = view.board, ((1, 0), (0, 0), (0, 1))
    assert [said(view, board, cell)[4] for cell in route] == [
        "Trace: 0.250",
        "Trace: 0.500",
        "Trace: 1.000",
    ]
    shades = [fill(view, board, cell) for cell in ((0, 3), *route)]
    assert shades[0] == theme.LIGHT.heat[0] and shades == sorted(set(shades), reverse=True)
    assert said(view, board, (1, 1)) == ["r1c1: wall"]
    assert said(view, board, (1, 3)) == ["r1c3: terminal", "Entering pays +10"]
    assert said(view, board, (0, 1))[-1] == "Jumps to r1c2, paying +2"


def test_each_learner_has_a_board_beside_the_truth(open_window):
    scene = ROUTED.with_learner(2, Learner("mc", 1.0)).at(1)
    view = open_window(scene).view("values")
    td, mc, truth = view.boards
    assert said(view, mc, (1, 0)) == ["r1c0", "True: 10.00", "TD(λ): 0.250", "Monte-Carlo: 10.00"]
    assert fill(view, mc, (1, 0)) == fill(view, truth, (1, 0)) != fill(view, td, (1, 0))
    assert fill(view, mc, (1, 1)) == theme.LIGHT.muted


def test_a_click_or_the_arrow_keys_choose_a_state(open_window):
    app = open_window(ROUTED)
    view = app.view("values")
    for cell in ((1, 0), (1, 1)):  # a wall cannot be chosen
        QTest.mouseClick(view.surface, LEFT_BUTTON, pos=view.boards[2].centre(cell).toPoint())
    assert app.scene.state == "r1c0"
    view.surface.setFocus()
    for key, state in (("Right", "r1c2"), ("Right", "r1c2"), ("Up", "r0c2"), ("Left", "r0c1")):
        app.press(key)
        assert app.scene.state == state


def test_boards_without_values_stay_empty(open_window):
    scene = Scene.of(built_in("gridworld-continuing"))
    scene = scene.with_learner(2, Learner.from_options({"algorithm": "td0", "updates": "batch"}))
    app = open_window(replace(scene.at(3), gamma=1.0))
    view = app.view("values")
    assert [fill(view, board, (0, 4)) == theme.LIGHT.page for board in view.boards] == [0, 1, 1]
    app.show(replace(scene.at(3), truth_hidden=True))
    assert [fill(view, board, (0, 4)) == theme.LIGHT.page for board in view.boards] == [0, 0, 1]


def test_divergence_is_painted_without_failing(open_window):
    scene = Scene.of(built_in("gridworld")).with_learner(1, Learner("td-lambda", 1.0, lam=1.0))
    app = open_window(scene.at(200))
    view, last = app.view("values"), app.picture.frame.track.diverged_at
    assert fill(view, view.boards[0], (0, 3)) == theme.LIGHT.page
    for steps in range(-6, 2):
        app.show(scene.at(last, steps))
        app.window.grab()


@pytest.mark.parametrize("shape", [(40, 50), (1, 2_000)])
def test_the_largest_grids_fit_their_panels(open_window, shape):
    grid = Grid(*shape, terminals=frozenset({(0, 0)}), start=(0, 1), arrows={(0, 1): "left"})
    scene = Scene.of(of_grid("Large", grid)).with_new_learner(Learner("td0"))
    app = open_window(replace(scene.at(1), panels=(("experience", "values"),)), (1024, 700))
    walk, values = app.view("experience"), app.view("values")
    assert walk.cell_after(1) == (0, 0)
    assert not image_of(app.window).isNull() and len(values.table()) == 2_000
    for i, board in enumerate(values.boards):
        assert QRectF(values.surface.rect()).contains(board.rect)
        assert not any(board.rect.intersects(other.rect) for other in values.boards[:i])


@pytest.mark.parametrize("bend", [0, 20, -20])
def test_the_lining_of_a_moves_arrow_follows_its_outline(qapp, bend):
    image = QImage(120, 80, QImage.Format.Format_RGB32)
    image.fill("red")
    with QPainter(image) as painter:
        draw_lined_arrow(painter, QPointF(10, 40), QPointF(100, 40), theme.THICK, bend)
    names = np.array([[image.pixelColor(x, y).name() for x in range(120)] for y in range(80)])
    lining, ink = (
        np.argwhere(names == colour) @ (1j, 1)
        for colour in (theme.palette().card, theme.palette().ink)
    )
    assert abs(lining[:, None] - ink).min(axis=1).max() < 4
