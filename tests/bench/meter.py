"""Times commands whose work is spread over daemons, as Wine's is."""

import contextlib
import ctypes
import os
import resource
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    elapsed: float
    cpu: float


def adopt_daemons() -> None:
    """From now on every orphan becomes a child of this process, so that its time can be counted."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _cpu_so_far() -> float:
    """Of the children that have ended, and of those that live on."""
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = usage.ru_utime + usage.ru_stime
    for child in Path("/proc/thread-self/children").read_text().split():
        for file in Path(f"/proc/{child}/task").glob("*/schedstat"):
            with contextlib.suppress(OSError):
                seconds += int(file.read_text().split()[0]) / 1e9
    return seconds


def cost(work: Callable[[], object]) -> Cost:
    cpu, start = _cpu_so_far(), time.perf_counter()
    work()
    elapsed = time.perf_counter() - start
    time.sleep(0.02)  # A kept server tidies up after its client has gone.
    return Cost(elapsed, _cpu_so_far() - cpu)


def medians(sides: Sequence[Callable[[], object]], rounds: int) -> list[Cost]:
    """The sides take turns, and each round starts with another."""
    costs: list[list[Cost]] = [[] for _ in sides]
    for turn in range(rounds * len(sides)):
        index = (turn + turn // len(sides)) % len(sides)
        costs[index].append(cost(sides[index]))
    return [
        Cost(statistics.median(one.elapsed for one in each), statistics.median(one.cpu for one in each))
        for each in costs
    ]
