"""Files that name their own format, by their XML root or their first line."""

import re
from pathlib import Path

from morphvec.data.readers.streams import first_bytes, xml_root
from morphvec.errors import MorphvecError

_START = 2**12  # bytes
_ROOTS = {
    "TEI": "tei",
    "TEI.2": "tei",
    "teiCorpus": "tei",
    "bncDoc": "bnc",
    "ANNOTATION_DOCUMENT": "ELAN",
    "CHAT": "CHAT",
    "LIFT": "LIFT",
    "lift": "LIFT",
    "FoLiA": "FoLiA",
    "basic-transcription": "EXMARaLDA",
    "Trans": "Transcriber",
    "html": "HTML",
}
_FIRST_LINES = {
    r"# global\.columns": "conllu",
    r"(?s)<.*<interlinear-text[\s>]": "FLEx",
    r"\\(_sh|id|ref|lx|tx)[ \t]": "Toolbox",
    r"@(UTF8|Begin)\s": "CHAT",
    r'File type = "ooTextFile': "Praat",
    r"WEBVTT\b": "WebVTT",
}
_TEI_PARTS = {"text", "body", "group", "div", "div1", "p", "s", "u", "lg"}
_ONE_TIER = "Save the tier with the words alone, without times or labels, as a .txt file"
# The formats that we know by sight and do not read, and how to get their text out.
FOREIGN = {
    "ELAN": f"{_ONE_TIER} (File > Export As > Traditional Transcript Text)",
    "FLEx": "Copy each text's Baseline into a .txt file",
    "Toolbox": "Save what follows the marker of the text (often \\tx), and no other line, as a .txt file",
    "CHAT": "Save the speakers' words, without their names, codes and % tiers, as a .txt file",
    "LIFT": "It holds a lexicon. Save its examples alone as a .txt file",
    "FoLiA": "Save its text alone as a .txt file",
    "EXMARaLDA": _ONE_TIER,
    "Transcriber": _ONE_TIER,
    "Praat": _ONE_TIER,
    "WebVTT": "Save its lines of speech, without their times, as a .txt file",
    "HTML": "It is a web page, not TEI. Export it as text, to a .txt file",
}


def _start(file: Path, encoding: str | None) -> str:
    try:
        return first_bytes(file, _START).decode(encoding or "utf-8", "ignore").lstrip("\ufeff \r\n")
    except LookupError as error:
        raise MorphvecError(f"{file} cannot be read: {error}.") from error


def named_format(file: Path, encoding: str | None) -> str | None:
    """One of our formats or of the `FOREIGN` ones, if the file says that it is such."""
    start = _start(file, encoding)
    for pattern, name in _FIRST_LINES.items():
        if re.match(pattern, start):
            return name
    return _ROOTS.get(xml_root(file, encoding)) if "<" in start[:4] else None


def refusal(file: Path, name: str) -> MorphvecError:
    """The error for a file in a `FOREIGN` format."""
    return MorphvecError(
        f"{file} is in the {name} format, which we do not read. {FOREIGN[name]}, and read that."
    )


def check_format(file: Path, format: str, encoding: str | None) -> None:
    """Refuse a file that says that it is something else than the format that the user named."""
    name = named_format(file, encoding)
    if name in FOREIGN:
        raise refusal(file, name)
    if (
        name is None
        and format == "tei"
        and (root := xml_root(file, encoding)) not in {"", *_TEI_PARTS}
    ):
        raise MorphvecError(
            f"{file} is not TEI: its root is <{root}>. Save its text alone as a .txt file."
        )
