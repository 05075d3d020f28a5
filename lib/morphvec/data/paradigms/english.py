"""English verb paradigms: our list of irregular verbs, and spelling rules for WordNet's others."""

import re
from collections.abc import Container
from pathlib import Path

import pandas as pd

from morphvec.cache import read_once
from morphvec.data.cells import (
    PARTICIPLE,
    PLAIN,
    PRESENT,
    PRESENT_PARTICIPLE,
    PRETERIT,
    THIRD_SINGULAR,
)
from morphvec.data.sources import SOURCES

_PREFIXES = (
    "back cross fore in inter mis off out over pre proof re sub type un under up with"
).split()
_ONLY_LOOK_PREFIXED = {"interleave", "outfit", "refit", "relay", "reprove", "retread", "unfit"}
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiouy]|qu|^y)*[aeiouy][^aeiouwxyh]")  # stop, quiz; not seem
_THIRD_SINGULARS = {"be": "is", "have": "has"}


def _irregulars() -> dict[str, list[list[str]]]:
    lines = Path(__file__).with_name("irregular_verbs.txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {verb: [forms.split("/") for forms in cells] for verb, *cells in rows}


def _split(verb: str, irregular: Container[str]) -> tuple[str, str]:
    """A prefix and the irregular verb that it inflects like, or no prefix and the verb itself."""
    if verb not in irregular and verb not in _ONLY_LOOK_PREFIXED:
        for prefix in _PREFIXES:
            if verb.startswith(prefix) and verb.removeprefix(prefix) in irregular:
                return prefix, verb.removeprefix(prefix)
    return "", verb


def _stems(verb: str, doubles: bool) -> list[str]:
    """How a verb is spelt before a vowel: stopp-, panick-, both travel- and travell-."""
    if re.search(r"[aeiou]c$", verb):
        return [verb + "k"]
    if _SHORT_SYLLABLE.fullmatch(verb):
        return [verb + verb[-1]]
    if doubles:
        either = re.search(r"(?<!p)el$|[ai]l$|us$|fit$|ship$", verb)
        return [verb + verb[-1], verb] if either else [verb + verb[-1]]
    return [verb]


def _ed(stem: str) -> str:
    return stem + "d" if stem.endswith("e") else re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed"


def _ing(stem: str) -> str:
    if stem in ("be", "singe"):
        return stem + "ing"
    return re.sub(r"(?<=[^eoy])e$", "", re.sub(r"ie$", "y", stem)) + "ing"


def _s(verb: str) -> str:
    if re.search(r"(s|x|z|sh|ch|[^aeiou]o)$", verb):
        return verb + ("zes" if verb in ("quiz", "whiz") else "es")
    return _THIRD_SINGULARS.get(verb) or re.sub(r"(?<=[^aeiou])y$", "ie", verb) + "s"


def wordnet_lines(file: str) -> list[list[str]]:
    lines = SOURCES["wordnet"].files(file)[0].read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith(" ")]


@read_once
def paradigms() -> pd.DataFrame:
    """lexeme, cell, form. V;NFIN is the plain form, which the present and the imperative share."""
    irregular = _irregulars()
    doubling = {
        verb
        for form, verb, *_ in wordnet_lines("verb.exc")
        if form in (f"{verb}{verb[-1]}ed", f"{verb}{verb[-1]}ing")
    }
    verbs = {verb for verb, *_ in wordnet_lines("index.verb") if verb.isalpha() and len(verb) > 1}
    rows = [("be", PRESENT, "am"), ("be", PRESENT, "are")]
    for verb in sorted(verbs | set(irregular)):
        prefix, base = _split(verb, irregular)
        stems = _stems(base, base in doubling)
        preterits, participles = irregular.get(base) or [[_ed(stem) for stem in stems]] * 2
        cells = {
            PLAIN: [base],
            THIRD_SINGULAR: [_s(base)],
            PRESENT_PARTICIPLE: [_ing(stem) for stem in stems],
            PRETERIT: preterits,
            PARTICIPLE: participles,
        }
        rows += [(verb, cell, prefix + form) for cell, forms in cells.items() for form in forms]
    return pd.DataFrame(rows, columns=["lexeme", "cell", "form"])
