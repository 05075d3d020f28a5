"""The English words that a table of verbs lacks: contractions, nouns, and words with no cell."""

import re

import numpy as np
import pandas as pd

from morphvec.cache import cached
from morphvec.data.cells import PARTICIPLE, PLAIN, PRESENT, PRETERIT, THIRD_SINGULAR
from morphvec.data.paradigms import english
from morphvec.data.paradigms.tables import COLUMNS

CONTRACTIONS = pd.DataFrame(
    [
        ("be", THIRD_SINGULAR, "'s"),
        ("be", PRESENT, "'re"),
        ("be", PRESENT, "'m"),
        ("have", PLAIN, "'ve"),
        ("have", PRETERIT, "'d"),
    ],
    columns=COLUMNS,
)
# WordNet leaves the closed classes out, or knows them only as nouns: *a*, *in*, *might*.
FUNCTION_WORDS = """
a an the this that these those some any no each every either neither all both such another
i me my mine you your yours he him his she her hers it its we us our ours they them their theirs
myself yourself himself herself itself ourselves themselves who whom whose which what there here
someone anyone everyone somebody anybody everybody nobody something anything everything nothing
about above across after against along among around as at before behind below between beyond by
despite down during except for from in into of off on onto out over per since through to toward
towards under until up upon with within without and or but nor so yet if because although though
unless whether while than when where why how not n't then now more most very
can could may might must shall should will would ca wo 'll 's 'd
""".split()


def is_possessive(words: pd.Series) -> np.ndarray:
    """Which of a text's folded words are the *'s* of *John's dog*, which is no verb.

    No other word has its contexts, so no reference could teach them. It is the verb after a
    pronoun, and before a function word or an *-ing* form: *it's cold*, *John's not going*.
    """
    places = np.flatnonzero(words == "'s")
    before = words.iloc[places - 1].astype("str")
    after = words.iloc[(places + 1) % len(words)].astype("str")
    verb = before.isin(FUNCTION_WORDS).to_numpy()
    verb = verb | (after.isin(FUNCTION_WORDS) | after.str.endswith("ing")).to_numpy()
    possessive = np.zeros(len(words), bool)
    possessive[places] = ~verb | (before == "let").to_numpy()
    return possessive


def _lemmas(part: str) -> set[str]:
    lemmas = {lemma for lemma, *_ in english.wordnet_lines(f"index.{part}") if lemma.isalpha()}
    return lemmas - set(FUNCTION_WORDS)


def _plural(noun: str) -> str:
    if re.search(r"(s|x|z|sh|ch)$", noun):
        return noun + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


@cached(1)
def other_words() -> pd.DataFrame:
    """Rows for the nouns, and with an empty cell for adjectives, adverbs and function words.

    An adjectival participle, as in *very tired* or *the wounded*, stays a participle.
    """
    verbs = english.paradigms()
    participles = set(verbs["form"][verbs["cell"] == PARTICIPLE])
    auxiliaries = set(verbs["form"][verbs["lexeme"].isin(["be", "have", "do"])])
    adjectives = _lemmas("adj")
    nouns = _lemmas("noun") - auxiliaries - {form for form in adjectives if form.endswith("ed")}
    plurals = [(noun, _plural(noun)) for noun in sorted(nouns)]
    plurals += [
        (noun, form) for form, noun, *_ in english.wordnet_lines("noun.exc") if noun in nouns
    ]
    plain = (adjectives - participles) | _lemmas("adv") | set(FUNCTION_WORDS)
    rows = [(noun, "N;SG", noun) for noun in sorted(nouns)]
    taken = {*auxiliaries, *FUNCTION_WORDS}
    rows += [(noun, "N;PL", form) for noun, form in plurals if form not in taken]
    rows += [(word, "", word) for word in sorted(plain)]
    return pd.DataFrame(rows, columns=COLUMNS)
