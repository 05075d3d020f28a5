"""`make bench`: each speed beside its peer's, in one run, on one core, with an empty cache.

Name some parts to run only those, as in `make bench ONLY="voting reading"`.
"""

import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    modules = [
        import_module(file.stem) for file in sorted(Path(__file__).parent.glob("bench_*.py"))
    ]
    parts = {part.__name__: part for module in modules for part in module.PARTS}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
