"""Time and memory as a corpus grows."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import morphvec as mv
from bench_reading import as_bnc
from sizes import measure_learning, measure_loading, measure_size


def in_new_process(measure: Callable[[str], str], folder: str) -> None:
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        print(process.submit(measure, folder).result(), flush=True)


def scale() -> None:
    """Each size is read from a text file and trained for an epoch, in a process of its own."""
    english = mv.read_corpus("english-15m")
    print("     tokens   reading  one epoch  peak memory")
    for size, copies in ((1_500_000, 1), (5_000_000, 1), (15_000_000, 1), (14_300_000, 6)):
        text = " ".join(english.sample(size).tokens["form"].tolist()) + "\n"
        with TemporaryDirectory() as folder:
            with Path(folder, "corpus").open("w", encoding="utf-8") as file:
                file.writelines([text] * copies)
            in_new_process(measure_size, folder)
            if size == 15_000_000:
                in_new_process(measure_learning, folder)


def whole_bnc() -> None:
    """As many tokens as the BNC has: six links to each file of a 17M-token corpus."""
    with TemporaryDirectory() as folder, TemporaryDirectory() as once:
        Path(folder, "corpus").mkdir()
        for copy, name in product(range(6), as_bnc(mv.read_corpus("english-15m"), once)):
            Path(folder, "corpus", f"{copy}-{name}").symlink_to(Path(once, name))
        in_new_process(measure_loading, folder)


PARTS = [scale, whole_bnc]
