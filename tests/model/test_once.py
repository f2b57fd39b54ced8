from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tdsim.model.once import once_for_each


def test_threads_share_one_computation_and_do_not_hold_up_another():
    calls, started, release = [], Event(), Event()

    @once_for_each(4)
    def square(number):
        calls.append(number)
        if number == 3:
            started.set()
            assert release.wait(10)
        return number**2

    with ThreadPoolExecutor(3) as threads:
        slow = [threads.submit(square, 3) for _ in range(3)]
        started.wait(10)
        assert square(5) == 25
        release.set()
    assert [each.result() for each in slow] == [9, 9, 9]
    assert calls == [3, 5]
