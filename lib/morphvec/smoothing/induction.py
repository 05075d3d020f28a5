"""German derivations, induced from a list of lemmas by affix rules, as DErivBase's were.

A rule proposes a derived word for a base, and the link is kept if the list has that word too. One
wrong link joins two whole families, so a rule that often errs is left out, however much it finds.
"""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

from morphvec.cache import cached
from morphvec.smoothing.lemmas import Text

# The base's class, the derived word's class, the ending that the base loses, and what it may gain.
# A verb is taken without its -en or -n. "0" is nothing, and a quotation mark allows an umlaut.
_SUFFIXES = """
    VERB NOUN 0     en n ung er erei ei nis e 0 ling
    VERB ADJ  0     end nd bar t et "lich sam ig haft
    VERB NOUN ier   ation ion ator eur ant ent ur at age ement
    VERB ADJ  ier   ativ iv abel ant ent
    VERB NOUN isier ismus ist
    VERB NOUN izier ikation
    NOUN NOUN 0     "in schaft tum "chen "lein ler ist ismus
    NOUN NOUN e     "in nschaft ntum "chen
    NOUN NOUN ismus ist
    NOUN NOUN ie    e iker
    NOUN NOUN ik    iker
    NOUN ADJ  0     "lich "ig "isch haft los slos voll svoll mäßig smäßig artig al ell är ös
    NOUN ADJ  e     "lich "ig isch nhaft los nlos
    NOUN ADJ  ie    isch
    NOUN ADJ  ik    isch
    NOUN ADJ  ion   iv ös
    NOUN VERB 0     ieren isieren
    NOUN VERB e     ieren
    NOUN VERB ie    ieren isieren
    ADJ  NOUN 0     heit keit igkeit ität ismus ist "e
    ADJ  NOUN t     z
    ADJ  NOUN ell   alität
    ADJ  NOUN ös    osität
    ADJ  NOUN bel   bilität
    ADJ  VERB 0     isieren ieren
    ADJ  VERB isch  isieren
"""
# The base's class, the derived word's class, and what may stand around the base, which is the hyphen.
_FRAMES = """
    ADJ  ADJ  un- in- anti- über- ur-
    NOUN NOUN Un- Ur- Haupt- Sonder- Neben- Gegen- Anti-
    VERB ADJ  ge-t ge-et un-lich un-bar
    NOUN VERB ver-en ver-n be-en ent-en
    ADJ  VERB ver-en ver-n er-en -en
    VERB VERB ab-en an-en auf-en aus-en durch-en ein-en mit-en nach-en um-en vor-en zu-en
    VERB VERB ab-n an-n auf-n aus-n durch-n ein-n mit-n nach-n um-n vor-n zu-n
"""
_SHORTEST = 4  # letters of a stem
_LAST_VOWEL = re.compile(r"(au|(?<![aeiouäöü])[aou])(?=[^aeiouäöü]*(e[lr]?)?$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}


def _by_class(rules: str) -> dict[str, list[list[str]]]:
    rows = [line.split() for line in rules.strip().splitlines()]
    return {kind: [row[1:] for row in rows if row[0] == kind] for kind in ("NOUN", "VERB", "ADJ")}


_SUFFIX_RULES = _by_class(_SUFFIXES)
_FRAME_RULES = _by_class(_FRAMES)


def _proposals(base: str, kind: str) -> Iterator[tuple[str, str]]:
    """Each word that a rule would derive from a base of this class, with its class."""
    stem = re.sub("e?n$", "", base.lower()) if kind == "VERB" else base.lower()
    for target, lost, *suffixes in _SUFFIX_RULES[kind]:
        root = stem.removesuffix(lost)
        if len(root) < _SHORTEST or (root == stem and lost != "0"):
            continue
        umlauted = _LAST_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], root)
        for suffix in suffixes:
            yield root + suffix.strip('"0'), target
            if suffix.startswith('"'):
                yield umlauted + suffix.strip('"'), target
    if len(stem) >= _SHORTEST:
        for target, *frames in _FRAME_RULES[kind]:
            for frame in frames:
                yield frame.lower().replace("-", stem), target


@cached()
def derivations(classes: pd.Series) -> pd.DataFrame:
    """The links (word1, word2) from a base to a derived word, given each lemma's word class."""
    attested = {(word.lower(), kind): word for word, kind in classes.items()}
    links = [
        (base, attested[proposal])
        for base, kind in classes.items()
        for proposal in _proposals(base, kind)
        if proposal in attested
    ]
    return pd.DataFrame(links, columns=["word1", "word2"]).drop_duplicates(ignore_index=True)


def _class_by_spelling(word: str) -> str:
    if word[:1].isupper():
        return "NOUN"
    return "VERB" if word.endswith(("en", "ern", "eln")) else "ADJ"


def word_classes(text: Text, unseen: Iterable[str] = ()) -> pd.Series:
    """Each lemma's commonest class in a parsed text, less the names. Any `unseen` word is added."""
    tokens = pd.DataFrame({"id": text.ids, "pos": text.corpus.tokens["pos"]})
    uses = tokens[text.ids >= 0].groupby(["id", "pos"], observed=True).size()
    usual = uses.unstack(fill_value=0).idxmax(axis=1).astype(str)
    classes = usual.set_axis(text.words[usual.index]).replace("ADV", "ADJ")
    added = {word: _class_by_spelling(word) for word in unseen if word not in classes.index}
    return pd.concat([classes[classes != "PROPN"], pd.Series(added, dtype="str")])
