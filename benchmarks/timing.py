"""Timing two jobs side by side."""

import os
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from unittest.mock import patch

from threadpoolctl import threadpool_limits


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of some runs, each with an empty cache."""
    times = []
    for _ in range(repeats):
        with (
            TemporaryDirectory() as empty,
            patch.dict(os.environ, MORPHVEC_DATA=empty),
            threadpool_limits(1),
        ):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    return min(times)


def compare(task: str, ours: float, peer: str, theirs: float) -> None:
    print(
        f"{task:<36} {ours:7.3f} s   {peer:<18} {theirs:7.2f} s {theirs / ours:6.1f} times",
        flush=True,
    )
