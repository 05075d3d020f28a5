"""The `morphvec` command."""

import argparse
import logging
import sys
from ast import literal_eval
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from morphvec.errors import MorphvecError
from morphvec.profiles import PROFILES


def _value(text: str) -> Any:
    """A number, a list, True, False or None as Python spells them; anything else is text."""
    try:
        return literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("morphvec", description="Morphology in vector space.")
    run = parser.add_subparsers(required=True, dest="command").add_parser(
        "run", help="execute notebooks and print their findings"
    )
    run.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="numbers or names (default: all of the profile's)",
    )
    run.add_argument(
        "--profile", default="seminar", help=f"{', '.join(PROFILES)} (default: seminar)"
    )
    run.add_argument(
        "-p",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="change a parameter; may be repeated",
    )
    run.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write (default: the checkout; under runs/ with -p or smoke)",
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    from morphvec.findings import collect, report
    from morphvec.runner import run_notebooks

    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    overrides = {name: text if name == "corpus" else _value(text) for name, text in options.p}
    profile = str(overrides.pop("profile", options.profile))
    try:
        root = run_notebooks(options.notebooks, profile, overrides, options.out)
    except (MorphvecError, OSError) as error:
        print(f"morphvec: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("morphvec: stopped. What had finished is cached.", file=sys.stderr)
        return 130
    print(f"\n{report(collect(root, profile))}\nResults and figures are in {root}")
    return 0
