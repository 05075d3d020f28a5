"""The one exception that users meet, and the checks that raise it."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real


class MorphvecError(ValueError):
    """Something that the user can mend. The message names the cause and the next step."""


def unknown(kind: str, name: object, known: Iterable[str]) -> MorphvecError:
    """The error for a name that is not among the known ones, with the likeliest correction."""
    choices = list(known)
    close = get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return MorphvecError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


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
