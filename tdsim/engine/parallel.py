"""Spreads compiled work, which releases the GIL, over the cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from tdsim.model.stopping import UNSTOPPABLE, Stop, check_stop, current_stop

Task = TypeVar("Task")
Result = TypeVar("Result")

CORES = os.cpu_count() or 1
_SECONDS_BETWEEN_CHECKS = 0.1


def in_order(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int | None = None
) -> Generator[Result, None, None]:
    """Results in the tasks' order, so that sums do not depend on the number of threads.

    Only a few tasks are under way at once, so memory stays flat. They run under the caller's stop.
    If it has none they get their own, which an error or Ctrl+C requests.
    """
    threads = threads or CORES
    own_stop = Stop()
    stop = own_stop if current_stop() is UNSTOPPABLE else current_stop()
    pool = ThreadPoolExecutor(threads)
    under_way: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            under_way.append(pool.submit(stop.run, work, task))
            if len(under_way) >= 2 * threads:
                yield result_of(under_way.popleft())
        while under_way:
            yield result_of(under_way.popleft())
    finally:
        own_stop.request()
        pool.shutdown(cancel_futures=True)


def result_of(future: Future[Result]) -> Result:
    """Waits in short spells, to notice a stop, and because Windows holds Ctrl+C back in a wait."""
    while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
        check_stop()
    return future.result()
