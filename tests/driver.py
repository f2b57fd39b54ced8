"""Works the real window through its widgets, found by their accessible names."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QWidget,
)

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
        return self.bench.pictures.picture

    def rest(self):
        self.window.saver.finish()
        self.window.finish()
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

    def use_menu(self, *path):
        """Each word of the path is part of an entry's text."""
        menu = self.window.header.menu_bar
        for words in path:
            action = next(a for a in menu.actions() if words in a.text().replace("&", ""))
            if menu := QMenu.menuInAction(action):
                menu.aboutToShow.emit()
                menu.aboutToHide.emit()
        action.trigger()
        self.rest()

    def answer_file_dialog(self, path):
        [dialog] = (each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self._come_back()

    def dismiss_message(self):
        QApplication.processEvents()
        [box] = (each for each in self.window.findChildren(QMessageBox) if each.isVisible())
        text = box.text()
        box.close()
        self._come_back()
        return text

    def answer(self, button, closes=False):
        """Press a button of the question on show, and return the question."""
        QApplication.processEvents()
        [box] = (each for each in self.window.findChildren(QMessageBox) if each.isVisible())
        text = box.text()
        next(each for each in box.buttons() if each.text() == button).click()
        if not closes:
            self._come_back()
        return text

    def _come_back(self):
        self.window.activateWindow()
        self.rest()

    def press(self, *keys, rest=True):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = self.window.windowHandle()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            if rest:
                self.rest()
