"""Language codes, in one normal form."""

from functools import cache

import langcodes

from morphvec.errors import MorphvecError

UNDETERMINED = "und"  # ISO 639's code for a language that has none
_NONE_GIVEN = ("", "xx")  # xx is spaCy's word for it
_NOT_MERGED = {"tl": "tl", "tgl": "tl", "sh": "sh", "hbs": "sh"}  # with Filipino, and with Serbian


@cache
def _normal(code: str) -> str | None:
    if code in _NONE_GIVEN:
        return UNDETERMINED
    if code.lower().startswith("x-") or not langcodes.tag_is_valid(code):
        return None
    written = langcodes.Language.get(code, normalize=False).language or UNDETERMINED
    usual = langcodes.Language.get(written).prefer_macrolanguage().language
    return _NOT_MERGED.get(written) or usual or UNDETERMINED


def is_language(code: object) -> bool:
    """Whether this is a code of ISO 639, alone or with a region or script."""
    return isinstance(code, str) and _normal(code) is not None


def language_code(code: object) -> str:
    """Two letters where the language has such a code, and else three: `eng` and `en-GB` are `en`."""
    if isinstance(code, str) and (normal := _normal(code)):
        return normal
    raise MorphvecError(
        f"language must be an ISO 639 code of two or three letters, such as 'de' or 'sme', not "
        f"{code!r:.60}. For a language that has no code, write {UNDETERMINED!r}."
    )
