"""Spreads compiled work, which releases the GIL, over the cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

CORES = os.cpu_count() or 1


def in_order(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    threads: int | None = None,
    hurry: Callable[[], None] = lambda: None,
) -> Generator[Result, None, None]:
    """Results in the tasks' order, so that sums do not depend on the number of threads.

    Only a few tasks are under way at once: memory stays flat, and stopping early is quick. If it
    comes to that, `hurry` is called to tell those tasks that nobody is waiting for them.
    """
    threads = threads or CORES
    pool = ThreadPoolExecutor(threads)
    under_way: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            under_way.append(pool.submit(work, task))
            if len(under_way) >= 2 * threads:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    except BaseException:
        hurry()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
