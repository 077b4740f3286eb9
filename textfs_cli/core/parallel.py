"""One parallel map, over local processes or a Dask cluster, and a lighter one over threads."""

import faulthandler
import gc
import logging
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from textfs_cli.core import STOP_SIGNALS, YOUNG_OBJECTS
from textfs_cli.core.errors import InputError, OptionError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
R = TypeVar("R")


class _Pool(NamedTuple):
    submit: Callable[..., Any]
    size: int
    # What a task's result raises when its worker has died.
    death: type[BaseException]


@cache
def _all_cores() -> int:
    from loky import cpu_count  # unlike os.cpu_count, it respects a container's quota

    return int(cpu_count())


@dataclass(frozen=True)
class Workers:
    """Where work runs: on `jobs` cores of this machine (all by default), or on a Dask scheduler's workers."""

    jobs: int | None = None
    scheduler: str | None = None

    @property
    def cores(self) -> int:
        return self.jobs or _all_cores()

    def map(
        self,
        function: Callable[[T], R],
        items: Iterable[T],
        *,
        small: bool = False,
        on_death: Callable[[T], R] | None = None,
    ) -> Iterator[R]:
        """Yield `function(item)` in order, with few items in flight. The function and items must pickle.

        `small` work is not worth starting processes for. With `on_death`, work always runs in other
        processes, and an item that kills its worker even when run alone yields `on_death(item)`.
        """
        if not self.scheduler and not on_death and (small or self.cores == 1):
            yield from map(function, items)
            return
        waiting = iter(items)
        flying: deque[tuple[T, Any]] = deque()
        while True:
            with self._pool() as pool:
                try:
                    yield from _in_order(pool, function, waiting, flying)
                    return
                except pool.death:
                    pass
            # A dying process takes the whole pool's tasks with it: only a run alone shows the culprit.
            while flying:
                yield self._alone(function, flying.popleft()[0], on_death)

    def threads(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """The same map over this process's threads, for array work that releases the interpreter lock."""
        executor = ThreadPoolExecutor(self.cores)
        try:
            pool = _Pool(executor.submit, self.cores, BrokenExecutor)
            yield from _in_order(pool, function, iter(items), deque())
        finally:
            executor.shutdown(cancel_futures=True)

    def _alone(self, function: Callable[[T], R], item: T, on_death: Callable[[T], R] | None) -> R:
        with Workers(1, self.scheduler)._pool() as pool:
            try:
                result: R = pool.submit(function, item).result()
            except pool.death as error:
                if on_death is None:
                    raise InputError("a worker died, perhaps out of memory; try fewer --jobs") from error
                return on_death(item)
        return result

    @contextmanager
    def _pool(self) -> Iterator[_Pool]:
        with _cluster(self.scheduler) if self.scheduler else _processes(self.cores) as pool:
            yield pool


def _in_order(
    pool: _Pool, function: Callable[[T], R], waiting: Iterator[T], flying: deque[tuple[T, Any]]
) -> Iterator[R]:
    """An item stays in `flying` until its result is in hand, so that the caller can run it again."""
    while True:
        for item in islice(waiting, 4 * pool.size - len(flying)):
            flying.append((item, Future()))
            flying[-1] = (item, pool.submit(function, item))
        if not flying:
            return
        result = flying[0][1].result()
        flying.popleft()
        yield result


def _end_with_parent(lifeline: "Connection") -> None:
    """Nothing is ever sent: the pipe closes when the parent dies, even by SIGKILL."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _start_worker(lifeline: "Connection", parents_end: "Connection") -> None:
    parents_end.close()
    threading.Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()
    for number in STOP_SIGNALS:  # a forked worker would clean up as if it were the parent
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)

    import numpy  # noqa: F401 (the limit below reaches only loaded libraries)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)  # each worker has a core, so threads inside numpy would only contend
    # The parent alone answers Ctrl-C and reports crashes, without tracebacks.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.disable()
    os.environ["PYTHONFAULTHANDLER"] = "0"  # or loky turns it on again
    gc.set_threshold(YOUNG_OBJECTS)
    gc.freeze()  # or collecting would copy the pages shared with the parent


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A process started in this block ignores Ctrl-C from birth, before `_start_worker` can run."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


@contextmanager
def _processes(count: int) -> Iterator[_Pool]:
    from multiprocessing import Pipe, get_context

    from loky import ProcessPoolExecutor

    # A forked worker has its imports already, but forking is safe only on Linux and with one thread.
    context = get_context("fork") if sys.platform == "linux" and threading.active_count() == 1 else None
    # With psutil installed, loky replaces a worker that has grown, and calls that a leak.
    warnings.filterwarnings("ignore", "A worker was restarted")
    ends = Pipe(duplex=False)
    executor: Executor = ProcessPoolExecutor(count, context=context, initializer=_start_worker, initargs=ends)
    try:
        with _ignoring_ctrl_c():
            executor.submit(int)  # starts the workers
        yield _Pool(executor.submit, count, BrokenExecutor)
    finally:
        executor.shutdown(kill_workers=True)  # type: ignore[call-arg]
        for end in ends:
            end.close()


@contextmanager
def _cluster(address: str) -> Iterator[_Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise OptionError(
            '--scheduler needs Dask; in the textfs folder run: pip install ".[dask]"'
        ) from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}; start one or check the address") from error
    with _losing_scheduler(address, client):
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError as error:
            raise InputError(f"the Dask scheduler at {address} has no workers; start some") from error

        def submit(function: Callable[[Any], Any], item: Any) -> Any:
            # Bound in a closure, or Dask would search the item for tasks of its own.
            return client.submit(lambda: function(item), pure=False)

        yield _Pool(submit, sum(client.nthreads().values()), KilledWorker)


@contextmanager
def _losing_scheduler(address: str, client: Any) -> Iterator[None]:
    """Close the client after the block, and report a scheduler's death in one line."""
    logger = logging.getLogger("distributed.client")
    with ExitStack() as stack:
        stack.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)  # it logs a traceback for each broken connection
        stack.enter_context(client)
        try:
            yield
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise InputError(f"lost the Dask scheduler at {address}; start it and run again") from error


@contextmanager
def dying_after(seconds: float) -> Iterator[None]:
    """End this process if the block runs too long. Unlike a signal, that works in C code and on Windows."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
