"""Work in the background waits for a busy GUI thread, but never for long."""

import threading
import time

import pytest

from tdsim.ui.state import right_of_way
from tdsim.ui.state.right_of_way import RightOfWay


@pytest.fixture
def watch(qapp):
    watch = RightOfWay(qapp)
    watch.start()
    yield watch
    watch.stop()
    watch.deleteLater()


def giving_way(watch):
    time.sleep(0.02)  # a long turn of the event loop
    worker = threading.Thread(target=watch.give_way)
    worker.start()
    worker.join(0.1)
    return worker


def test_a_worker_waits_until_the_event_loop_turns(watch, qtbot, monkeypatch):
    monkeypatch.setattr(right_of_way, "_LONGEST_WAIT", 60)
    worker = giving_way(watch)
    assert worker.is_alive()
    qtbot.waitUntil(lambda: not worker.is_alive())


def test_a_turn_that_waits_for_the_work_holds_it_up_only_once(watch, monkeypatch):
    giving_way(watch).join()
    monkeypatch.setattr(right_of_way, "_LONGEST_WAIT", 60)
    (worker := giving_way(watch)).join(10)
    assert not worker.is_alive()
