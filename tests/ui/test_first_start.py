"""What is compiled first, and what the user sees meanwhile."""

import threading

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.compiling.precompile import ChildCompiler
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
    qtbot.waitUntil(lambda: compiled == ["a"])
    new_scene = threading.Thread(target=lambda: (e.load(), d.load()))
    new_scene.start()
    qtbot.waitUntil(lambda: bool(Kernel.awaited))
    may_finish.set()
    new_scene.join()
    loader.join()
    assert compiled == list("aedbc")


def test_a_notice_shows_for_as_long_as_work_waits_for_the_compiler(app, qtbot):
    waiting = True
    notice = CompilingNotice(app.window, lambda: waiting)
    qtbot.waitUntil(notice.isVisible)
    assert "Compiling" in notice.text()
    assert (
        notice.geometry().bottom() < app.bench.stage.mapTo(app.window, notice.rect().topLeft()).y()
    )
    waiting = False
    qtbot.waitUntil(notice.isHidden)
