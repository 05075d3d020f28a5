"""Timing two jobs side by side."""

import os
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from unittest.mock import patch

from threadpoolctl import threadpool_limits


def seconds(
    job: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.process_time
) -> float:
    """The shortest of some runs, each with an empty cache. The processor's time ignores other jobs."""
    times = []
    for _ in range(repeats):
        with (
            TemporaryDirectory() as empty,
            patch.dict(os.environ, MORPHVEC_DATA=empty, LOKY_MAX_CPU_COUNT="1"),
            threadpool_limits(1),
        ):
            start = clock()
            job()
            times.append(clock() - start)
    return min(times)


def compare(task: str, ours: float, peer: str, theirs: float) -> None:
    print(
        f"{task:<36} {ours:7.3f} s   {peer:<18} {theirs:7.2f} s {theirs / ours:6.1f} times",
        flush=True,
    )
