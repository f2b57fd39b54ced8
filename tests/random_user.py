"""A seeded random user of the real widgets. After each action, what is shown must be right."""

import random

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from tdsim import api
from tdsim.engine.averages import Averager
from tdsim.engine.simulation import Simulation
from tdsim.files.places import resource
from tdsim.files.saved.documents import save_document
from tdsim.model.features.basis import weighs_error
from tdsim.ui.app.launch import first_scene
from tdsim.ui.app.window import Window
from tdsim.ui.panels import rows_for
from tdsim.ui.panels.policy.canvas import StrokeCanvas
from tdsim.ui.state.picture import Picture
from tests.driver import LEFT_BUTTON, Driver
from tests.support import ROOT

KEYS = (
    *("Space", "Right", "Right", "Left", "E", "E", "H", "Home", "Shift+Left", "+", "-", "[", "]"),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "N", "A", "L", "V", "V", "Z", "T", "S", "X", "Y", "1", "2"),
    *("Ctrl+1", "Ctrl+1", "Ctrl+1", "Ctrl+2", "Ctrl+3", "PgDown", "PgDown", "PgUp", "O"),
    *("Tab", "Down", "Up", "Return", "Esc", "Ctrl+D"),
)
TYPED = ("0", "1", "0,5", "0.97", "1/N", "1/k", "3", "12", "-2", "", "x", "1e3", "nan")
TASKS = ("Find the best", "Evaluate a policy")
SIZES = ((1000, 550), (1024, 768), (1366, 768), (1600, 900))


class RandomUser:
    def __init__(self, seed, folder, scene=None):
        self.random = random.Random(seed)
        self.done = []
        self._folder = folder
        self._files = [
            *sorted((ROOT / "tests" / "samples").iterdir()),
            *sorted(resource("examples").glob("*.*")),
            resource("icon.png"),
        ]
        self._open(scene or first_scene())

    def act(self):
        """Sometimes several things in a burst, each before the last has been computed."""
        actions = {
            self.press_a_key: 30,
            self.click_a_button: 20,
            self.drag_a_slider: 18,
            self.choose_from_a_menu: 16,
            self.type_something: 6,
            self.click_on_a_panel: 8,
            self.switch_the_task: 2,
            self.paint_the_policy: 3,
            self.choose_features: 3,
            self.change_the_behaviour: 3,
            self.wait_a_little: 4,
            self.open_a_file: 2,
            self.save_the_scene: 1,
            self.resize: 1,
            self.close_while_busy: 0.5,
        }
        for action in self.random.choices(
            list(actions), list(actions.values()), k=self.random.choice((1, 1, 3))
        ):
            self.done.append((action.__name__, action()))
            QApplication.processEvents()
            self._dismiss_dialogs()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def press_a_key(self):
        self.app.press(key := self.random.choice(KEYS), rest=False)
        return key

    def click_a_button(self):
        if button := self._any(QAbstractButton):
            name = button.accessibleName()
            QTest.mouseClick(button, LEFT_BUTTON, pos=QPoint(6, button.height() // 2))
            return name
        return None

    def drag_a_slider(self):
        if slider := self._any(QSlider):
            places = [QPoint(self.random.randrange(slider.width()), 5) for _ in range(3)]
            QTest.mousePress(slider, LEFT_BUTTON, pos=places[0])
            QTest.mouseMove(slider, places[1])
            QTest.mouseRelease(slider, LEFT_BUTTON, pos=places[2])
            return slider.accessibleName()
        return None

    def choose_from_a_menu(self):
        if (menu := self._any(QComboBox)) and menu.count():
            index = self.random.randrange(menu.count())
            choice = menu.accessibleName(), menu.itemText(index)
            menu.setCurrentIndex(index)
            menu.activated.emit(index)
            return choice
        return None

    def type_something(self):
        text = self.random.choice(TYPED)
        if (editor := self._any(QPlainTextEdit)) and self.random.random() < 0.7:
            editor.insertPlainText(self.random.choice((text, "\nA,1,C,0", "\nB,2,A")))
        elif box := self._any(QLineEdit):
            box.setText(text)
            QTest.keyClick(box, Qt.Key.Key_Return)
            return box.accessibleName(), text
        return text

    def click_on_a_panel(self):
        if panels := self.window.panels():
            panel = self.random.choice(panels)
            place = QPoint(
                *(self.random.randrange(max(1, side)) for side in panel.size().toTuple())
            )
            at = panel.mapTo(self.window, place)
            QTest.mouseMove(self.window.windowHandle(), at)
            panel.grab()
            QTest.mouseClick(self.window.windowHandle(), LEFT_BUTTON, pos=at)
            return panel.title, place.toTuple()
        return None

    def switch_the_task(self):
        for button in self.app.all(name := self.random.choice(TASKS), QAbstractButton):
            QTest.mouseClick(button, LEFT_BUTTON)
        return name

    def paint_the_policy(self):
        """A click or a drag on its map; or, if that is not on show, bring it on."""
        for button in self.app.all("Policy", QAbstractButton):
            QTest.mouseClick(button, LEFT_BUTTON)
        for canvas in self.app.all("Policy", StrokeCanvas):
            sides = [max(1, side) for side in canvas.size().toTuple()]
            places = [
                QPoint(*map(self.random.randrange, sides)) for _ in range(self.random.randint(1, 3))
            ]
            QTest.mousePress(canvas, LEFT_BUTTON, pos=places[0])
            for place in places[1:]:
                QTest.mouseMove(canvas, place)
            QTest.mouseRelease(canvas, LEFT_BUTTON, pos=places[-1])
            return [place.toTuple() for place in places]
        return None

    def choose_features(self):
        number = self.window.explore.store.scene.chosen
        if not self.app.all(name := f"Learner {number} features", QComboBox):
            for more in self.app.all(f"More about learner {number}", QAbstractButton):
                QTest.mouseClick(more, LEFT_BUTTON)
        for menu in self.app.all(name, QComboBox):
            menu.setCurrentIndex(self.random.randrange(menu.count()))
            return menu.currentText()
        return None

    def change_the_behaviour(self):
        if not self.app.all("Behaviour", QComboBox):
            for button in self.app.all("More about the environment", QAbstractButton):
                QTest.mouseClick(button, LEFT_BUTTON)
        for menu in self.app.all("Behaviour", QComboBox):
            menu.setCurrentIndex(index := self.random.randrange(menu.count()))
            return index
        return None

    def wait_a_little(self):
        QTest.qWait(40)

    def open_a_file(self):
        self.window.documents.open(path := self.random.choice(self._files))
        return path.name

    def save_the_scene(self):
        self._files.append(self._folder / f"{len(self.done)}.tdsim")
        save_document(self.window.explore.store.scene, self._files[-1])

    def resize(self):
        self.window.resize(*self.random.choice(SIZES))

    def close_while_busy(self):
        self.drag_a_slider()
        scene = self.window.explore.store.scene
        self.close()
        self._open(scene)

    def close(self):
        self.window.close()
        self.window.deleteLater()
        self._spare_views.clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def check(self):
        if self.window.tab == "Study" and not self._study_is_quick():
            return
        self.window.finish()
        bench = self.window.workbench
        if self.window.tab == "Study":
            self._check_study()
        elif bench and not bench.pictures.problem:
            self._check_scene(bench)

    def _check_scene(self, bench):
        """Every panel's numbers, against a second view that is given a fresh computation."""
        scene = bench.store.scene
        frame = Simulation().frame(scene)
        assert frame.scene == scene
        assert {each.method.task for each in scene.learners.values()} == {scene.task}
        assert list(bench.stage.views) == [panel for row in rows_for(scene) for panel in row]
        averages = {}
        if any(view.shows_averages for view in bench.panels()):
            averages = {
                n: self._averager.averages([(scene, each)])[0] for n, each in scene.learners.items()
            }
        for panel, view in bench.stage.views.items():
            kind = type(view)
            if (kind, panel) not in self._spare_views:
                self._spare_views[kind, panel] = kind(bench.store, panel, self._backstage)
            fresh = self._spare_views[kind, panel]
            fresh.show_picture(Picture(frame, {panel: kind.prepare(frame)}, {}, averages=averages))
            np.testing.assert_equal(list(map(list, view.table())), list(map(list, fresh.table())))
            assert view.describe()
        for number, learner in scene.learners.items():
            for box in self.app.all(f"Learner {number} alpha", QLineEdit):
                if not box.hasFocus():  # where something may be half typed
                    text = box.text().replace("−", "-")
                    shown = text if "N" in text else float(text)
                    assert shown == learner.alpha

    def _study_is_quick(self):
        """A long study is left running, for the next actions to land in the middle of."""
        for _ in range(20):
            if not self.window.study.runner.busy:
                return True
            QTest.qWait(25)
        return False

    def _check_study(self):
        """One of its settings, against a plain run of that setting alone."""
        study, findings = self.window.study.study, self.window.study.runner.findings
        assert self.window.study.figure.describe()
        if findings and study.environment.process and findings.scores.overall.runs == study.runs:
            place = self.random.randrange(len(study.learners))
            if np.isfinite(shown := findings.scores.overall.mean[place]):
                shared = {
                    name: getattr(study, name) for name in ("gamma", "episodes", "runs", "seed")
                }
                weighted = weighs_error(study.environment, study.learners, study.error)
                error = "weighted" if weighted else "unweighted"
                learner = api.Learner.from_options(study.learners[place].options)  # those in use
                alone = api.run(study.environment, learner, error=error, **shared)
                measured = {
                    "error": lambda: alone.rms_error[1:].mean(),
                    "final-error": lambda: alone.rms_error[-1],
                    "optimal": lambda: alone.optimal_share[1:].mean(),
                    "return": lambda: alone.returns.mean(),
                    "steps": lambda: alone.steps.mean(),
                    "total-steps": lambda: alone.steps.sum(),
                }
                if study.measure in measured:  # a run does not report its first actions
                    np.testing.assert_allclose(shown, measured[study.measure](), atol=1e-12)

    def _open(self, scene):
        self.window = Window(scene, SIZES[1], dark=False)
        self.window.show()
        self.window.activateWindow()
        self.app = Driver(self.window)
        self._backstage = QWidget(self.window, visible=False)
        self._spare_views, self._averager = {}, Averager()
        self.window.closing.connect(self._averager.close)
        self.app.rest()

    def _any(self, kind):
        usable = [
            each for each in self.window.findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
        return self.random.choice(usable) if usable else None

    def _dismiss_dialogs(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()
                self.window.activateWindow()
