"""Running a small network so that a seed gives the same result on any number of cores."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def repeatable(seed: int = 0) -> Iterator[None]:
    """One thread, which at this size is also the quickest, and a seed of its own."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        try:
            yield
        finally:
            torch.set_num_threads(threads)
