"""Opens the window on a scaled screen, and prints what it finds as JSON.

Qt fixes its screens at the start, so this is a program of its own.
"""

import gc
import json

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.ui.app.launch import application, opening_size
from tdsim.ui.app.window import Window
from tdsim.ui.theme import theme
from tests.driver import Driver

ENVIRONMENTS = ("blackjack", "bell-light")  # cards, maps, plots and a strip; nothing to compile


def look_at(app, name):
    """How many of the screen's pixels are black, and the sharpest edge in the softest panel."""
    app.show(Scene.of(built_in(name)).at(1, 1))
    app.rest()
    window, ratio = app.window, app.window.devicePixelRatioF()
    image = window.backingStore().paintDevice().copy()  # off screen, a grab would be cropped
    image.convertTo(QImage.Format.Format_Grayscale8)
    rows = np.array(image.constBits()).reshape(image.height(), -1)
    greys = rows[:, : image.width()].astype(int)

    def sharpest_edge(view):
        corner = view.mapTo(window, QPoint()) * ratio
        right, bottom = (corner + view.rect().bottomRight() * ratio).toTuple()
        below_title = corner.y() + round(theme.px(40) * ratio)
        return int(abs(np.diff(greys[below_title:bottom, corner.x() : right])).max())

    return int((greys == 0).sum()), min(map(sharpest_edge, app.bench.panels()))


def transport_is_on(screen, app):
    app.rest()
    bar = app.bench.transport
    controls = [*bar.buttons.values(), bar.timeline, app.find("Speed")]
    return all(
        screen.geometry().contains(QRect(each.mapToGlobal(QPoint()), each.size()))
        and each.height() >= each.minimumSizeHint().height()
        for each in controls
    )


def inspect(screen):
    window = Window(
        Scene.of(built_in(ENVIRONMENTS[0])), opening_size(screen.availableSize()), dark=False
    )
    window.move(screen.geometry().topLeft())
    window.show()
    app = Driver(window)
    black, edges = zip(*(look_at(app, name) for name in ENVIRONMENTS), strict=True)
    found = {
        "ratio": window.devicePixelRatioF(),
        "black": sum(black),
        "edge": min(edges),
        "transport": [transport_is_on(screen, app)],
    }
    window.look.present(screen)
    found["transport"].append(transport_is_on(screen, app))
    window.look.change_zoom(10)
    found["transport"].append(transport_is_on(screen, app))
    window.close()
    return found


if __name__ == "__main__":
    gc.disable()  # as in the app: no worker thread may collect a widget
    print(json.dumps(inspect(application().primaryScreen())))
