"""The XML edition of the British National Corpus."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from morphvec.data.corpus import Token
from morphvec.data.readers.streams import feed_xml


def read_bnc(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The words and punctuation of each `s`. The tag is `c5`, since `pos` calls all verbs VERB."""
    parser = etree.XMLPullParser(tag="{*}s", encoding=encoding, remove_comments=True, load_dtd=True)
    for _ in feed_xml(file, parser):
        sentences = [sentence for _, sentence in parser.read_events()]
        for sentence in sentences:
            if next(sentence.iterancestors("{*}teiHeader"), None) is None:
                for word in sentence.iter("{*}w", "{*}c"):
                    form = "".join(word.itertext()) if len(word) else word.text
                    if form and (form := form.strip()):
                        yield form, word.get("hw"), word.get("c5")
                yield None
            sentence.clear()
        if sentences and next(sentences[-1].iterancestors("{*}s"), None) is None:
            inner = sentences[-1]
            for outer in inner.iterancestors():
                del outer[: outer.index(inner)]  # what has been read
                inner = outer
