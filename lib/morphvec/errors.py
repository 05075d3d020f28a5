"""The one exception that users meet, and the checks that raise it."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from os import PathLike
from pathlib import Path

_MOST_CHOICES = 40  # that a message lists


class MorphvecError(ValueError):
    """Something that the user can mend. The message names the cause and the next step.

    Examples
    --------
    >>> try:
    ...     mv.read_corpus("browne")
    ... except mv.MorphvecError as error:
    ...     print(error)
    Unknown corpus 'browne'. Did you mean 'brown'? ...
    """

    def _render_traceback_(self) -> list[str]:
        """In a notebook the message stands alone, since the fault is not in the code."""
        return [f"MorphvecError: {self}"]


def unknown(kind: str, name: object, known: Iterable[str]) -> MorphvecError:
    """The error for a name that is not among the known ones, with the likeliest correction."""
    choices = list(known)
    close = get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    listed = ", ".join(choices[:_MOST_CHOICES]) + ", ..." * (len(choices) > _MOST_CHOICES)
    return MorphvecError(f"Unknown {kind} {name!r}.{hint} Choose from: {listed}.")


def unknown_word(word: str, known: Iterable[str], problem: str) -> MorphvecError:
    """The error for a word that is not among very many, with those that are fewest slips from it."""
    from rapidfuzz import distance, process

    close = process.extract(word, list(known), scorer=distance.OSA.distance, limit=3)
    best = [repr(other) for other, slips, _ in close if slips == close[0][1]]
    return MorphvecError(f"{word!r} {problem}. Try {' or '.join(best)}.")


def check_whole(name: str, value: object, least: int = 1, most: int = 2**31 - 1) -> None:
    """Refuse anything but a whole number from `least` to `most`."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        limit = f"of at least {least}" if most == 2**31 - 1 else f"from {least} to {most:,}"
        raise MorphvecError(f"{name} must be a whole number {limit}, not {value!r}.")


def check_share(name: str, value: object) -> None:
    """Refuse anything but a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise MorphvecError(f"{name} must be a number from 0 to 1, not {value!r}.")


def check_kind(name: str, value: object, kind: type, source: str) -> None:
    """Refuse a value of the wrong type, and name the `source` of a right one."""
    if not isinstance(value, kind):
        raise MorphvecError(
            f"{name} must be a {kind.__name__}, such as {source} returns, not {value!r:.60}."
        )


def _near_file(path: Path) -> Path | None:
    """The file or folder beside a missing one whose name is most like it."""
    beside = {other.name.lower(): other for other in sorted(path.parent.glob("[!.]*"))}
    close = get_close_matches(path.name.lower(), beside, n=1, cutoff=0.7)
    return beside[close[0]] if close else None


def missing(path: Path) -> str:
    """What to say of a path that leads nowhere: where we looked, and the nearest name there."""
    while not path.parent.exists() and path.parent != path:
        path = path.parent
    near = _near_file(path)
    hint = f" Did you mean {str(near)!r}?" if near else ""
    return f"There is no {path.name!r} in the folder {path.parent.resolve()}.{hint}"


def own_file(kind: str, source: object, names: Collection[str]) -> Path | None:
    """The path that `source` stands for, or None if it is one of `names`. It may not be both."""
    if not isinstance(source, str | PathLike) or source == "":
        raise MorphvecError(f"{kind} must be a name or a path, not {source!r:.60}.")
    path = Path(source).expanduser()
    named = isinstance(source, str) and source in names
    if named and path.exists():
        raise MorphvecError(
            f"{source!r} is the name of our {kind}, and also of a file or folder here. For yours, "
            f"write './{source}'. For ours, rename yours or work from another folder."
        )
    if not named and not path.exists():
        ours = get_close_matches(str(source), names, n=1, cutoff=0.7)
        if ours and not _near_file(path):
            raise MorphvecError(
                f"Unknown {kind} {str(source)!r}. Did you mean {ours[0]!r}? {missing(path)}"
            )
        raise MorphvecError(f"{missing(path)} Nor is it the name of any {kind} of ours.")
    return None if named else path
