"""The `morphvec` command."""

import argparse
import signal
import sys
from ast import literal_eval
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from morphvec import __version__
from morphvec.errors import MorphvecError

# These parameters may name a file, and stay text even if it is called 2024.
_PATHS = "corpus background paradigms families ratings questions pairs vectors corrections".split()


def _value(name: str, text: str) -> Any:
    """A number, a list, True, False or None as Python spells them; anything else is text."""
    try:
        value = literal_eval(text)
    except (ValueError, SyntaxError):
        return text
    return text if name in _PATHS and not isinstance(value, list | None) else value


def _run(options: argparse.Namespace) -> None:
    from morphvec.commands.runner import run_notebooks
    from morphvec.notebook.results import PROJECT
    from morphvec.notebook.summary import report

    grid: dict[str, list[Any]] = {}
    for name, text in dict.fromkeys(map(tuple, options.p)):
        grid.setdefault(name, []).append(_value(name, text))
    grid["profile"] = [str(name) for name in grid.get("profile", [options.profile])]
    root, tests = run_notebooks(options.notebooks, grid, options.out)
    if any(len(values) > 1 for values in grid.values()):
        print(f"\nEach point has a folder in {root}, and claims.csv there has all their claims.")
    else:
        print(f"\n{report(tests, own=root != PROJECT)}Results and figures are in {root}")


def _study(options: argparse.Namespace) -> None:
    from morphvec.commands.handouts import open_handouts

    open_handouts(options.folder)


def _handouts(options: argparse.Namespace) -> None:
    from morphvec.commands.handouts import write_handouts

    for file, hidden in write_handouts(options.folder, options.notebooks).items():
        print(
            f"{file}: {hidden or 'no'} {'cell' if hidden == 1 else 'cells'} of solutions taken out"
        )


def _site(options: argparse.Namespace) -> None:
    from morphvec.commands.site import write_site

    print(f"Open {write_site(options.folder)}")


def _classroom(options: argparse.Namespace) -> None:
    from morphvec.commands.classroom import prepare

    prepare(options.folder, options.notebooks)
    print(f"Copy {options.folder} to each student's machine, and set MORPHVEC_DATA to it there.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("morphvec", description="Morphology in vector space.")
    parser.add_argument("--version", action="version", version=f"morphvec {__version__}")
    commands = parser.add_subparsers(required=True, dest="command")

    def command(name: str, action: Any, help: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=help, description=help)
        added.set_defaults(action=action)
        if name != "run":
            added.add_argument("folder", type=Path, metavar="DIR", help="where to write")
        if name in ("run", "handouts", "classroom"):
            added.add_argument(
                "notebooks",
                nargs="*",
                metavar="NOTEBOOK",
                help="numbers, names or paths (default: all)",
            )
        return added

    run = command("run", _run, "execute notebooks and print their findings")
    run.add_argument(
        "--profile", default="seminar", help="smoke, seminar (default), full or full-gensim"
    )
    run.add_argument(
        "-p",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="change a parameter; give a name several times to run a grid",
    )
    run.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write (default: under runs/, or the checkout for an unchanged run)",
    )
    command("handouts", _handouts, "write student copies of the notebooks, without solutions")
    command(
        "study", _study, "open the student copies in JupyterLab, and write any that are missing"
    )
    command("site", _site, "write the notebooks and the manual as HTML pages that open offline")
    command("classroom", _classroom, "fill a data folder from which the notebooks start at once")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as on Ctrl-C
    try:
        options.action(options)
    except (MorphvecError, OSError) as error:
        print(f"morphvec: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("morphvec: stopped. What had finished is cached.", file=sys.stderr)
        return 130
    return 0
