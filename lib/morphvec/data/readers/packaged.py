"""The formats that are peculiar to two named corpora."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from joblib import Parallel, delayed

from morphvec.cache import progress
from morphvec.data.corpus import Token
from morphvec.data.readers.streams import read_lines, read_xml
from morphvec.data.readers.text import tokenize

_TOKEN = re.compile(r"\S+")


def _examples(file: Path) -> list[tuple[str, str]]:
    """Each example sentence of a lexical unit: its forms, and its tags (`_` for none)."""
    examples = []
    for sentence in read_xml(file).iter("{*}sentence"):
        layers = (
            layer for layer in sentence.iter("{*}layer") if layer.get("name") in ("BNC", "PENN")
        )
        tags = {
            (label.get("start"), label.get("end")): label.get("name") for label in next(layers, ())
        }
        text = sentence.findtext("{*}text", "")
        spans = [(str(match.start()), str(match.end() - 1)) for match in _TOKEN.finditer(text)]
        examples.append(
            (" ".join(text.split()), "\t".join(tags.get(span) or "_" for span in spans))
        )
    return examples


def read_framenet(files: Sequence[Path]) -> Iterator[Token | None]:
    """Each distinct example sentence once. A token has a tag where a label spans it exactly."""
    units = Parallel(-1, return_as="generator")(delayed(_examples)(file) for file in files)
    sentences: dict[str, str] = {}
    for examples in progress(units, "Reading framenet", len(files)):
        for forms, tags in examples:
            if forms and not sentences.get(forms, "").strip("_\t"):  # prefer a tagged copy
                sentences[forms] = tags
    for forms, tags in sentences.items():
        for form, tag in zip(forms.split(), tags.split("\t"), strict=True):
            yield form, None, None if tag == "_" else tag
        yield None


def read_klexikon(files: Sequence[Path]) -> Iterator[Token | None]:
    """A German sentence a line, without the `==` headings. A repeated article is read once."""
    articles = dict.fromkeys(tuple(read_lines(file, None)) for file in files)
    for lines in progress(articles, "Reading"):
        for line in lines:
            if not line.startswith("="):
                yield from filter(None, tokenize([line], "de"))
                yield None
