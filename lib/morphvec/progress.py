"""Progress bars that appear only when a step turns out to be slow, and leave nothing behind."""

from collections.abc import Iterable

from tqdm import tqdm


def progress[T](steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """`steps`, with a bar on standard error once two seconds have passed."""
    return tqdm(steps, desc=label, total=total, delay=2, leave=False, mininterval=1, ncols=79)
