"""Works the real window through its widgets, found by their accessible names."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QWidget

LEFT_BUTTON = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, window):
        self.window = window

    @property
    def bench(self):
        return self.window.workbench

    @property
    def scene(self):
        return self.bench.store.scene

    @property
    def picture(self):
        self.rest()
        return self.bench.feed.picture

    def rest(self):
        if self.bench:
            self.bench.finish()
        QApplication.processEvents()

    def show(self, scene):
        self.bench.store.edit(scene)
        self.rest()

    def view(self, panel):
        self.rest()
        return self.bench.stage.views[panel]

    def all(self, name, kind=QWidget):
        shown = [each for each in self.window.findChildren(kind) if each.isVisible()]
        exact = [each for each in shown if each.accessibleName() == name]
        return exact or [each for each in shown if each.accessibleName().startswith(f"{name},")]

    def find(self, name, kind=QWidget):
        QApplication.processEvents()
        found = self.all(name, kind)
        assert len(found) == 1, f"{len(found)} visible widgets are named {name!r}"
        return found[0]

    def click(self, name, times=1):
        for _ in range(times):
            QTest.mouseClick(self.find(name, QAbstractButton), LEFT_BUTTON)
        self.rest()

    def choose(self, name, text):
        menu = self.find(name, QComboBox)
        assert menu.findText(text) >= 0, f"{name} does not offer {text!r}"
        menu.setCurrentText(text)
        self.rest()

    def type(self, name, text):
        box = self.find(name, QLineEdit)
        box.setText(text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.rest()

    def drag(self, name, *stops, release=True):
        slider = self.find(name, QSlider)
        QTest.mousePress(slider, LEFT_BUTTON, pos=slider.place_of(slider.value()).toPoint())
        for stop in stops:
            QTest.mouseMove(slider, slider.place_of(stop).toPoint())
        if release:
            QTest.mouseRelease(slider, LEFT_BUTTON, pos=slider.place_of(stops[-1]).toPoint())
        self.rest()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = self.window.windowHandle()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.rest()
