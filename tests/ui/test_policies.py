from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollBar, QTableView

import tdsim
from tdsim import Learner
from tdsim.files.saved.documents import save_document
from tdsim.files.saved.environment_fields import restore
from tdsim.model.documents.scene import Scene
from tdsim.model.processes.environment import of_grid
from tdsim.model.processes.grid import Grid
from tdsim.model.processes.policies import with_choices
from tdsim.ui.app.saving.documents import read_document
from tests.driver import LEFT_BUTTON

CORRIDOR = of_grid("Corridor", Grid(1, 4, terminals=frozenset({(0, 3)}), start=(0, 0)))
WORK = """action,state,next_state,probability,reward
work,A,B,1,-1
rest,A,end,1,1
work,B,end,1,5
rest,B,end,1,0
"""


def evaluating(open_window, environment, episodes=0):
    scene = Scene.of(environment, task="prediction").at(episodes)
    scene = replace(scene, learners={1: Learner("td0", 1.0)}, panels=(("policy",),))
    app = open_window(scene, size=(1280, 800))
    return app, app.view("policy")


def click(app, view, at, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(view.surface, LEFT_BUTTON, modifier, at.toPoint())
    app.rest()


def drag(app, view, *states):
    first, *rest = (view.map.rect_of(state).center().toPoint() for state in states)
    QTest.mousePress(view.surface, LEFT_BUTTON, pos=first)
    for at in rest:
        QTest.mouseMove(view.surface, at)
    QTest.mouseRelease(view.surface, LEFT_BUTTON, pos=rest[-1])
    app.rest()


def side(view, state, right, down=0):
    cell = view.map.rect_of(state)
    return cell.center() + QPointF(right, down) * cell.height() * 0.35


def policy(app, state):
    environment = app.scene.environment
    return environment.policy[environment.actions.pairs_of(state)].tolist()


def test_clicks_turn_arrows_and_the_truth_and_learners_follow(open_window, tmp_path):
    app, view = evaluating(open_window, CORRIDOR, episodes=3)
    for state in range(3):
        click(app, view, side(view, state, 1))
    assert app.picture.frame.truth == pytest.approx([-3, -2, -1])
    assert app.picture.frame.track.values == pytest.approx([-3, -2, -1])
    assert [row[3] for row in view.table()[5:9]] == pytest.approx([-3, -2, -3, -4])
    click(app, view, side(view, 1, -1), Qt.KeyboardModifier.ShiftModifier)
    assert policy(app, 1) == [0, 0.5, 0, 0.5]
    save_document(app.scene, path := tmp_path / "edited.tdsim")
    assert read_document(path).environment.policy.tolist() == app.scene.environment.policy.tolist()
    app.press("Ctrl+Z")
    assert policy(app, 1) == [0, 1, 0, 0]
    click(app, view, side(view, 1, 1))
    assert policy(app, 1) == [0.25] * 4
    app.click("Original")
    assert app.scene.environment is CORRIDOR


def test_a_drag_draws_a_route_that_is_undone_at_once(open_window):
    app, view = evaluating(open_window, CORRIDOR)
    drag(app, view, 0, 1, 2)
    assert [policy(app, state) for state in range(3)] == [[0, 1, 0, 0]] * 2 + [[0.25] * 4]
    app.press("Ctrl+Z")
    assert app.scene.environment is CORRIDOR


def test_make_greedy_uses_the_chosen_values(open_window):
    app, view = evaluating(open_window, restore({"process": WORK, "start": "A"}))
    assert [row[3:] for row in view.table()[1:3]] == [(1.5, -1), (1, 1)]
    app.click("Make greedy")
    assert policy(app, 0) == [1, 0] and not app.find("Make greedy").isEnabled()
    app.choose("Action values from", "Q from TD(0)")  # which still values B at 0
    app.click("Make greedy")
    assert policy(app, 0) == [0, 1]
    app.show(replace(app.scene, truth_hidden=True))
    assert "True Q" not in view.table()[0]


def test_blackjack_is_painted_and_improved_to_the_books_policy(open_window):
    app, view = evaluating(open_window, tdsim.environment("blackjack"))
    states = app.scene.environment.states
    first, last = states.index("hard 18 v 2"), states.index("hard 18 v 5")
    click(app, view, view.map.rect_of(first + 1).center())
    assert policy(app, first + 1) == [0, 1]
    drag(app, view, first, last)
    assert [policy(app, state)[1] for state in range(first - 1, last + 2)] == [0, 1, 1, 1, 1, 0]
    for _ in range(4):
        app.click("Make greedy")
    sticks = app.scene.environment.policy[1::2].reshape(2, 10, 10).argmax(axis=1) + 12
    assert sticks.tolist() == [[17, 13, 13, 12, 12, 12, 17, 17, 17, 17], [19, *[18] * 7, 19, 19]]


def test_a_long_list_scrolls_and_is_edited_from_the_keyboard(open_window):
    rows = "".join(f"go,s{i},s{i + 1},1,1\nstop,s{i},end,1,0\n" for i in range(40))
    header = WORK.partition("\n")[0]
    app, view = evaluating(open_window, restore({"process": f"{header}\n{rows}", "start": "s0"}))
    app.find("Scroll policy", QScrollBar).setValue(99)
    click(app, view, view.map.button_of(78).center())
    assert policy(app, 39) == [1, 0]
    view.surface.setFocus()
    app.press("Up", "Return")
    assert policy(app, 38) == [0, 1]


def test_the_first_screen_offers_no_policy(app):
    assert not app.all("Policy")


def test_editors_keep_actions_and_the_policy(open_window):
    work = with_choices(restore({"process": WORK, "start": "A"}), {"A": "work"})
    app, _ = evaluating(open_window, work)
    app.click("Edit the environment")
    app.find("Outcomes", QTableView).cells.write({(2, 3): "9"})
    assert app.picture.frame.truth.tolist() == [3.5, 4.5]
    assert app.scene.environment.actions.names == ("work", "rest") * 2
    app.click("Done")
    app.show(Scene.of(with_choices(CORRIDOR, {"r0c1": ["up", "right"]})))
    app.click("Edit the environment")
    app.type("Step reward", "-2")
    assert app.scene.environment.drawing.grid.step_reward == -2
    assert policy(app, 1) == [0.5, 0.5, 0, 0]


def test_wind_and_cliffs_are_painted(open_window):
    grid = Grid(2, 3, terminals=frozenset({(0, 2)}), start=(1, 0))
    app, _ = evaluating(open_window, of_grid("Mine", grid))
    app.click("Edit the environment")
    canvas = app.find("Grid")
    for tool, cell in (("Cliff", (1, 2)), ("Wind", (0, 1)), ("Wind", (0, 2)), ("Wind", (1, 2))):
        app.click(tool)
        QTest.mouseClick(canvas, LEFT_BUTTON, pos=canvas.board.centre(cell).toPoint())
        app.rest()
    app.type("Cliff reward", "-7")
    painted = replace(grid, cliffs=frozenset({(1, 2)}), wind={1: 1}, cliff_reward=-7)
    assert app.scene.environment.drawing.grid == painted


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1"])
def test_gymnasiums_grids_put_states_and_ends_in_their_cells(open_window, name):
    pytest.importorskip("gymnasium")
    environment = tdsim.environment(f"gym:{name}")
    app = open_window(replace(Scene.of(environment).at(1), panels=(("experience", "values"),)))
    view = app.view("experience")
    grid, states = view.board.grid, view.frame.episode.states[:-1][-200:]
    steps = range(view.frame.step - len(states), view.frame.step)
    numbers = [row * grid.columns + column for row, column in map(view.cell_after, steps)]
    assert numbers == [int(environment.states[state]) for state in states]
    last, before = (view.cell_after(view.frame.step - back) for back in (0, 1))
    assert last in grid.terminals and np.abs(np.subtract(last, before)).sum() == 1


def test_easy21_shows_a_hand_that_adds_up(open_window):
    easy21 = tdsim.environment("easy21")
    scene = replace(Scene.of(easy21, task="prediction"), panels=(("experience", "values"),))
    app = open_window(scene)
    for _ in range(12):
        view = app.view("experience")
        if not view.frame.at_end:
            total, _, shown = easy21.states[view.prepared.state].split()
            assert (sum(view.prepared.cards), view.prepared.shown) == (int(total), int(shown))
        assert view.describe() and not app.window.grab().isNull()
        app.press("Right")
