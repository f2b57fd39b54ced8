from dataclasses import replace

import pytest

from tdsim.files.places import resource
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.learner import Learner, OwnCode
from tdsim.ui import panels
from tdsim.ui.explore.layouts import LAYOUTS
from tests.random_user import RandomUser

LEARNERS = [
    *(Learner(name) for name in ALGORITHMS),
    Learner("td-lambda", "1/N", trace="replacing", updates="offline"),
    Learner("td0", updates="batch"),
    Learner("mc", updates="batch"),
]
PANELS = tuple(n for n, each in panels.PANELS.items() if each.applies(Scene.of(built_in("ab"))))
EVERYTHING = tuple(PANELS[i : i + 4] for i in range(0, len(PANELS), 4))


@pytest.mark.parametrize("name", RECIPES)
def test_every_algorithm_draws_and_describes_every_panel(open_window, name):
    scene = replace(Scene.of(built_in(name)), panels=EVERYTHING, horizon=3)
    app = open_window(scene, size=(1920, 1080))
    for learner in LEARNERS:
        for position in ((0, 0), (2, 1), (3, 0)):
            app.show(replace(scene, learners={1: learner}).at(*position))
            assert list(app.bench.stage.views) == list(PANELS)
            for view in app.bench.panels():
                header, *rows = view.table()
                assert view.describe() and all(len(row) == len(header) for row in rows)


@pytest.mark.parametrize("algorithm", ["td0", "dp", "tdc"])
def test_every_panel_is_painted_beside_own_code(open_window, algorithm):
    path = resource("templates/prediction_learn.py")
    own = Learner(algorithm, code=OwnCode(path, path.read_text(encoding="utf-8")))
    scene = replace(Scene.of(built_in("random-walk")), learners={1: own}, panels=EVERYTHING)
    app = open_window(scene.at(2), size=(1920, 1080))
    assert not app.window.grab().isNull()
    assert all(view.describe() for view in app.bench.panels())
    assert bool(app.picture.frame.track.why_no_values) == (algorithm != "td0")


@pytest.mark.parametrize("name", RECIPES)
def test_every_view_is_painted_far_into_a_run(open_window, name):
    scene = Scene.of(built_in(name)).at(30_000, 1)
    app = open_window(scene)
    for layout in LAYOUTS:
        if layout.applies(scene):
            app.show(layout.applied(scene))
            assert app.picture.scene.position.episodes >= 30_000
            assert not app.window.grab().isNull()  # an error in painting fails the test


@pytest.mark.parametrize("name", ["infinite-variance", "blackjack-hand"])
def test_the_overview_that_stands_in_for_a_panel_leaves_out_what_no_longer_applies(
    open_window, name
):
    on_policy = Scene.of(built_in(name).on_policy).at(2, 1)
    app = open_window(replace(on_policy, learners={1: Learner()}, chosen=1, panels=(("ratios",),)))
    shown = set(app.bench.stage.views)
    assert {"experience", "update"} <= shown
    assert shown.isdisjoint({"ratios", "estimate"})


@pytest.mark.parametrize(
    ("seed", "name"),
    [
        (1, "random-walk"),
        (2, "random-walk"),
        (3, "cliff"),
        (4, "gridworld"),
        (21, "infinite-variance"),
    ],
)
def test_a_random_user_always_sees_what_a_fresh_computation_gives(
    open_window, tmp_path, seed, name
):
    user = RandomUser(seed, tmp_path, Scene.of(built_in(name)))
    try:
        for _ in range(100):
            user.act()
            user.check()
    finally:
        print(*user.done[-20:], sep="\n")
        user.close()
