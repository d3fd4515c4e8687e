"""Timing a command as a whole process."""

import contextlib
import subprocess
import sys
import time
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # The peak of the process and its children together.


def measure(*command, cores=None):
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    if cores and hasattr(process, "cpu_affinity"):
        process.cpu_affinity(process.cpu_affinity()[:cores])
    while True:
        with contextlib.suppress(psutil.Error):
            peak = max(
                peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
            )
        with contextlib.suppress(psutil.TimeoutExpired):
            if process.wait(0.1) not in (0, 1):  # 1 says that a row is unscored, and a warning says why.
                raise SystemExit(f"failed: {command}")
            return Cost(time.perf_counter() - start, peak / 2**20)


def score(*arguments, cores=None):
    return measure(sys.executable, "-m", "inspector", "score", *arguments, cores=cores)
