from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from tdsim.files.saved.documents import open_document, save_document
from tdsim.ui.panels.graph.layout import point

ROWS = [("A", "B", "1/2", "0"), ("A", "lose", "1/2", "0"), ("B", "win", "1", "1")]


def write(app, rows):
    cells = {(r, c): text for r, row in enumerate(rows) for c, text in enumerate(row)}
    app.find("Outcomes", QTableView).cells.write(cells)
    app.rest()


def shares(app):
    """Each node's place in the panel."""
    layout = app.view("experience").graph()
    size = layout.bounds.size
    return [
        complex(b.centre.real / size.real, b.centre.imag / size.imag) for b in layout.nodes.values()
    ]


def test_a_new_process_starts_blank_with_its_own_title(app):
    app.use_menu("Edit", "Edit a process")
    assert (app.scene.environment.title, app.scene.environment.states) == ("My process", ("A",))


def test_a_start_state_that_is_removed_gives_way_to_the_first(app):
    app.click("Edit the environment")
    table = app.find("Outcomes", QTableView)
    write(app, [*ROWS, *[("",) * 5] * (len(table.cells.rows) - len(ROWS))])
    environment = app.scene.environment
    assert environment.states == ("A", "B") and environment.likeliest_start == 0


def test_named_ends_stay_distinct_and_dragged_states_stay_put(app, tmp_path):
    app.use_menu("Edit", "Edit a process")
    write(app, ROWS)
    app.show(replace(app.scene, panels=(("experience",),)).at(1))
    view = app.view("experience")
    links = view.prepared.links
    assert view.graph().card.end_names == ("lose", "win")
    assert {(0, 2), (1, 3)} <= set(zip(links.source.tolist(), links.target.tolist(), strict=True))
    assert ("win" if view.frame.episode.steps == 2 else "lose") in view.describe()

    start, end = point(view.graph().nodes[1].centre).toPoint(), QPoint(400, 120)
    QTest.mousePress(view.surface, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view.surface, end)
    QTest.mouseRelease(view.surface, Qt.MouseButton.LeftButton, pos=end)
    assert app.view("experience").graph().nodes[1].centre == pytest.approx(400 + 120j, abs=2)

    placed = shares(app)
    write(app, [*ROWS[:2], ("B", "win", "1", "5")])
    assert shares(app) == pytest.approx(placed)
    save_document(app.scene, path := tmp_path / "mine.tdsim")
    assert path.read_text().startswith("format = 2")
    app.window.show_document(open_document(path))
    app.window.look.style_for_presenting(True)
    assert shares(app) == pytest.approx(placed, abs=0.05)
