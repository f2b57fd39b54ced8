"""What is compiled first, and what the user sees meanwhile."""

import threading

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.compiling.precompile import ChildCompiler
from tdsim.ui.app import compiling_notice
from tdsim.ui.app.compiling_notice import CompilingNotice


def test_kernels_that_are_asked_for_go_before_all_that_remain(monkeypatch, qtbot):
    compiled, may_finish = [], threading.Event()

    def compile_slowly(kernel):
        compiled.append(kernel.name)
        assert may_finish.wait(30)
        return print

    monkeypatch.setattr(Kernel, "ALL", {})
    monkeypatch.setattr(Kernel, "compile_elsewhere", print)
    monkeypatch.setattr(Kernel, "_compile", compile_slowly)
    *_, d, e = (Kernel(name, print, tuple) for name in "abcde")
    loader = threading.Thread(target=ChildCompiler().load_the_rest)
    loader.start()
    qtbot.waitUntil(lambda: compiled == ["a"], timeout=20_000)
    new_scene = threading.Thread(target=lambda: (e.load(), d.load()))
    new_scene.start()
    qtbot.waitUntil(lambda: bool(Kernel.awaited), timeout=20_000)
    may_finish.set()
    new_scene.join()
    loader.join()
    assert compiled == list("aedbc")


@pytest.mark.parametrize("size", [(1000, 550), (1600, 900)])
def test_the_notice_about_compiling_covers_nothing_and_goes_when_the_wait_ends(
    open_window, qtbot, monkeypatch, size
):
    monkeypatch.setattr(compiling_notice, "_POLL_MILLISECONDS", 1)
    app, waiting = open_window(size=size), True
    window = app.window
    window.welcome_if_new()
    assert app.find("Start lesson 1")
    notice = CompilingNotice(window.header.free_space, lambda: waiting)
    qtbot.waitUntil(notice.isVisible, timeout=20_000)
    assert "Compiling" in notice.text()
    for each in (*window.findChildren(QAbstractButton), window.header.menu_bar, app.bench.stage):
        place = QRect(each.mapTo(window, QPoint()), each.size())
        assert not (each.isVisible() and place.intersects(notice.geometry()))
    waiting = False
    qtbot.waitUntil(notice.isHidden, timeout=20_000)
