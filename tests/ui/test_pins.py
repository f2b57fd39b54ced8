import numpy as np


def labelled(app, panel, name):
    return [label for label in app.view(panel).plot.labels if name in label.names]


def test_pinned_curves_stay_with_their_setting_until_they_are_unpinned(app):
    app.show(app.scene.at(20))
    values, mean = app.picture.frame.track.values, app.picture.averages[1].mean
    app.press("K")
    for alpha in ("0.3", "0.5"):
        app.type("Learner 1 alpha", alpha)
    [on_values], [on_errors] = (labelled(app, each, "α 0.1") for each in ("values", "error"))
    assert np.array_equal(on_values.y, values) and np.array_equal(on_errors.y, mean)
    assert sum("pinned" in label.notes for label in app.view("values").plot.labels) == 1
    app.press("Shift+K")
    assert not labelled(app, "values", "α 0.1")
