"""Labels in graphs and backup diagrams touch nothing, and are plainly their own arrow's."""

from dataclasses import replace
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

from tdsim import api
from tdsim.files.places import resource
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.ui.explore.layouts import LAYOUTS
from tdsim.ui.panels.backup import view as backup
from tdsim.ui.panels.graph.layout import rectangle
from tdsim.ui.panels.returns.chart import tag_height
from tdsim.ui.plotting import charting
from tdsim.ui.plotting.cell_maps import fills_for, is_deep, signed_scale
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import CENTRE, LEFT, RIGHT, width_of
from tdsim.ui.theme.theme import px

SIZES = [(1024, 768), (1366, 768), (1920, 1080)]
TOP = ("experience", "update")


def dotted(corners):
    """Points a pixel or so apart along a line."""
    return np.concatenate([np.linspace(a, b, 2 + int(abs(b - a))) for a, b in pairwise(corners)])


def distance(box, points):
    across = abs(points.real - box.center().x()) - box.width() / 2
    down = abs(points.imag - box.center().y()) - box.height() / 2
    return np.hypot(across.clip(0), down.clip(0)).min(initial=np.inf)


def grown(box, across, down):
    return box.adjusted(-across, -down, across, down)


def share_hidden(arrow, layout):
    """Of an arrow, by its label's first and last lines. It may pass between the two."""
    box, line = arrow.label, px(layout.label_size + 2)
    rows = [QRectF(box.left(), top, box.width(), line) for top in (box.top(), box.bottom() - line)]
    ink = [QPointF(at.real, at.imag) for at in dotted(arrow.curve).tolist()]
    return np.mean([any(row.contains(at) for row in rows) for at in ink])


def assert_labels_are_clear(view, ring):
    links = getattr(view.prepared, "network", view.prepared).links
    layout = view.graph()
    arrows = view.arrows(layout)
    inks = {link: dotted(arrow.curve) for link, arrow in arrows.items()}
    labels = {link: arrow.label for link, arrow in arrows.items() if arrow.label}
    assert len(labels) == len(arrows)
    for link, label in labels.items():
        said = (view.scene.environment.title, arrows[link].amount, arrows[link].reward)
        nodes = (grown(rectangle(box), ring, ring) for box in layout.nodes.values())
        assert not any(map(label.intersects, nodes)), said
        own = distance(label, inks[link])
        other = min(distance(label, ink) for k, ink in inks.items() if k != link)
        assert other >= own + px(3), said
        is_loop = links.source[link] == links.target[link]
        assert own > 0 or not is_loop, said
        assert share_hidden(arrows[link], layout) == 0, said
    assert not any(grown(a, px(12), 0).intersects(b) for a, b in combinations(labels.values(), 2))


@pytest.mark.parametrize("size", SIZES)
def test_a_graphs_labels_keep_off_rings_other_labels_and_other_arrows(open_window, size):
    app = open_window(size=size)
    decisions = api.environment(resource("examples") / "decisions.csv")
    ring = px(2) + theme.pen("black", theme.THICK + 1).widthF() / 2
    for environment in (*map(built_in, ("student", "loop", "aliased-corridor")), decisions):
        scene = Scene.of(environment).at(30)
        for panels in ((TOP, ("traces",), ("error",)), (TOP, ("inferred", "values"))):
            app.show(replace(scene, panels=panels))
            assert_labels_are_clear(app.view("experience"), ring + 1)
        assert_labels_are_clear(app.view("inferred"), 1)
    app.show(Scene.of(built_in("ab")).at(8))
    assert_labels_are_clear(app.view("inferred"), 1)


@pytest.mark.parametrize("size", SIZES)
def test_each_of_the_students_arrows_shows_its_chance_when_presenting(open_window, size):
    scene = Scene.of(built_in("student")).at(7)
    app = open_window(scene, size)
    app.window.look.style_for_presenting(True)
    for layout in (each for each in LAYOUTS if each.applies(scene)):
        app.show(layout.applied(scene))
        view = app.view("experience")
        assert all(arrow.label for arrow in view.arrows(view.graph()).values()), layout.title


def test_in_a_dense_graph_a_label_leaves_most_of_its_arrow_in_view(open_window, tmp_path):
    rows = (f"{a},{(a + ahead) % 6},0.25,{ahead}" for a in range(6) for ahead in (1, 2, 3))
    ends = (f"{a},end,0.25,0" for a in range(6))
    path = tmp_path / "tangle.csv"
    path.write_text("\n".join(("state,next_state,probability,reward", *rows, *ends)))
    app = open_window(size=(1366, 768))
    app.show(replace(Scene.of(api.environment(path)), panels=(("experience",),)))
    layout = (view := app.view("experience")).graph()
    shares = [share_hidden(each, layout) for each in view.arrows(layout).values() if each.label]
    assert 0 < max(shares) < 1 / 3


def painted_backup(view, monkeypatch):
    """Its small texts with their boxes, its nodes, and points along its lines."""
    texts, nodes, lines = [], [], []

    def draw_text(painter, at, text, font, colour, align):
        box = QRectF(0, 0, width_of(text, font), px(12))
        box.moveCenter(at + QPointF({LEFT: 0.5, CENTRE: 0, RIGHT: -0.5}[align] * box.width(), 0))
        texts.append((text, box))

    with monkeypatch.context() as patch:
        patch.setattr(charting, "draw_text", draw_text)
        patch.setattr(backup, "draw_pill", lambda _, box, *rest, **more: nodes.append(box))
        patch.setattr(backup, "stroke", lambda _, some, *rest, **more: lines.extend(some))
        view.surface.grab()
    ends = ((complex(*line.p1().toTuple()), complex(*line.p2().toTuple())) for line in lines)
    return texts, nodes, np.concatenate([dotted(each) for each in ends])


@pytest.mark.parametrize("size", SIZES)
def test_a_backup_diagrams_labels_touch_no_line_node_or_other_label(open_window, monkeypatch, size):
    app = open_window(size=size)
    learners = (Learner("td-lambda"), Learner("n-step", n=8), Learner("mc"))
    for name, learner in product(("gridworld-continuing", "student", "blackjack"), learners):
        scene = replace(Scene.of(built_in(name)), panels=(TOP, ("map", "backup")))
        for position in ((0, 0), (1, 2), (2, 9)):
            app.show(replace(scene, learners={1: learner}).at(*position))
            view = app.view("backup")
            texts, nodes, ink = painted_backup(view, monkeypatch)
            boxes = [*nodes, *(box for _, box in texts)]
            assert all(grown(QRectF(view.surface.rect()), 1, 1).contains(box) for box in boxes)
            assert not any(a.intersects(b) for a, b in combinations(boxes, 2)), (name, texts)
            assert not [text for text, box in texts if distance(box, ink) < 2], name
            stepped = any(each.taken for each in view.prepared.levels[0].fork.branches)
            assert any(text.startswith("R = ") for text, _ in texts) or not stepped


def test_a_returns_number_keeps_off_the_lambda_returns_line_and_its_own_marker():
    for marker, line in product(range(0, 120, 2), repeat=2):
        y = tag_height(marker, line, top=0)
        assert abs(y - line) >= 12 and 17 <= abs(y - marker) <= 41 and y >= -3


@pytest.mark.parametrize("palette", [theme.LIGHT, theme.DARK])
def test_hatching_changes_colour_only_on_strongly_coloured_cells(palette):
    theme.use(theme.Theme(palette))
    fills = fills_for(np.array([-1, -0.2, 0, 0.2, 1]), signed_scale(-1, 1))
    assert is_deep(fills).tolist() == [True, False, False, False, True]
