"""`Text`: the content words of a corpus as lemmas, which are what the spaces hold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from morphvec.cache import cached, digest_of
from morphvec.data.corpus import Corpus, fold, map_types
from morphvec.data.tagging import parse
from morphvec.errors import MorphvecError

_NOUNS = ["NOUN", "PROPN"]
_CONTENT = [*_NOUNS, "VERB", "ADJ", "ADV"]
_PASSAGE = 10  # sentences
_SPELT = re.compile(r"[^\W\d_][\w'-]*\w")


def spell(word: str, language: str) -> str:
    """A word as the spaces spell it. German keeps its capitals, which tell *Essen* from *essen*."""
    return word if language == "de" else fold(word, language)


@dataclass(frozen=True, eq=False)
class Text:
    """A corpus, and for each token its lemma's place in `counts`: -1 for a function word."""

    corpus: Corpus
    ids: np.ndarray
    counts: pd.Series  # commonest first

    @cached_property
    def cache_key(self) -> str:
        """It stands for the text in the cache's keys, and spares hashing the text for each."""
        return digest_of((self.corpus, self.ids, self.counts))

    @property
    def words(self) -> pd.Index:
        return self.counts.index

    def keep(self, tokens: np.ndarray) -> "Text":
        """The text in which only the tokens marked True count. Lost lemmas stay, with count 0."""
        ids = np.where(tokens, self.ids, -1)
        counts = np.bincount(ids[ids >= 0], minlength=len(self.words))
        return replace(self, ids=ids, counts=pd.Series(counts, self.words))

    def sample(self, share: float, seed: int = 0) -> "Text":
        """A share of the passages. With one seed, a smaller sample is part of every larger one."""
        passage = self.corpus.tokens["sentence"].to_numpy() // _PASSAGE
        return self.keep(np.random.default_rng(seed).random(passage[-1] + 1)[passage] < share)

    def shuffle(self, seed: int = 0) -> "Text":
        """A control: the content words change places, so that only their frequencies remain."""
        ids = self.ids.copy()
        ids[ids >= 0] = np.random.default_rng(seed).permutation(ids[ids >= 0])
        return replace(self, ids=ids)

    def passages(self) -> Corpus:
        """The content words alone, as lemmas, with ten sentences run together as one."""
        kept = self.ids >= 0
        passage = self.corpus.tokens["sentence"].to_numpy()[kept] // _PASSAGE
        forms = pd.Categorical.from_codes(self.ids[kept], self.words)
        tokens = pd.DataFrame({"sentence": passage, "form": forms, "cell": np.nan})
        return Corpus(self.corpus.name, tokens, pd.Series(), self.corpus.language)

    def thin(self, words: Iterable[str], seed: int = 0) -> "Text":
        """Make half of these words rare: each of those keeps at most 0, 3, 10 or 30 tokens."""
        rng = np.random.default_rng(seed)
        chosen = self.words.isin(list(words))
        most = rng.choice([0, 3, 10, 30, *[len(self.ids)] * 4], len(chosen))
        places = rng.permutation(np.flatnonzero((self.ids >= 0) & chosen[self.ids]))
        turn = pd.Series(places).groupby(self.ids[places]).cumcount().to_numpy()
        kept = np.ones(len(self.ids), bool)
        kept[places[turn >= most[self.ids[places]]]] = False
        return self.keep(kept)

    def look_up(self, words: Iterable[str]) -> pd.Series:
        """The lemma for each word of a list, or a missing value for a function word.

        A word stands for itself, unless the text nearly always has that form under another lemma.
        An unseen form gets spaCy's lemma, if the text has that. So no model wins by lemmatising.
        """
        language = self.corpus.language
        tokens = self.corpus.tokens
        asked = pd.Index(list(dict.fromkeys(words)), dtype="str")
        spelt = pd.Series([spell(word, language) for word in asked], asked)

        # The lemma under which the text most often has each of these forms.
        forms = map_types(tokens["form"], lambda form: spell(form, language))
        met = forms.isin(spelt).to_numpy()
        uses = pd.DataFrame({"form": forms[met].astype(str), "id": self.ids[met]}).value_counts()
        usual = uses.reset_index().drop_duplicates("form").set_index("form")
        lemmas = np.array([*self.words.tolist(), None], object)
        usual_lemma = spelt.map(pd.Series(lemmas[usual["id"]], usual.index))
        own = self.counts.reindex(spelt).to_numpy() * 10 >= spelt.map(usual["count"]).fillna(0)

        unseen = spelt[~own & ~spelt.isin(usual.index)]
        if len(unseen) and "relation" in tokens:
            alone = Corpus.from_tokens("", (t for w in unseen for t in ((w, None, None), None)))
            guess = parse(replace(alone, language=language)).tokens["lemma"].to_numpy(object)
            unseen = unseen.where(self.words.get_indexer(guess) < 0, guess)
        return usual_lemma.where(~own, spelt).fillna(unseen)


def _attested(tokens: pd.DataFrame) -> pd.Series:
    """Each token's lemma, less the German lemmatiser's inventions: *Weibch* for *Weibchen*.

    A lemma that the corpus never has as a form gives way to the commonest one of that form that it
    does have. Failing that, a noun stands for itself.
    """
    readings = tokens.groupby(["form", "pos", "lemma"], observed=True)
    types = readings.size().reset_index(name="tokens").astype({"form": "str", "lemma": "str"})
    attested = types["lemma"].str.lower().isin(types["form"].str.lower())
    usual = types[attested].sort_values("tokens", kind="stable").groupby(["form", "pos"])["lemma"]
    instead = types.join(usual.last().rename("usual"), on=["form", "pos"])["usual"]
    last_resort = types["form"].where(types["pos"].isin(_NOUNS), types["lemma"])
    lemmas = types["lemma"].where(attested, instead.fillna(last_resort))
    return pd.Series(pd.Categorical(lemmas).take(readings.ngroup().to_numpy()))


def _german_lemmas(tokens: pd.DataFrame) -> pd.Series:
    """Capitals on nouns alone, and a separable verb joined to its particle: *lehnt … ab*."""
    lemmas = _attested(tokens).cat
    nouns = tokens["pos"].isin(_NOUNS).to_numpy()
    cased = [[word.lower(), word[:1].upper() + word[1:]] for word in lemmas.categories.tolist()]
    spelt = np.array(cased, object)[lemmas.codes.to_numpy(), nouns.astype(int)]
    particles = np.flatnonzero(tokens["relation"] == "svp")
    verbs = particles + tokens["head"].to_numpy()[particles]
    on_a_verb = tokens["pos"].array[verbs] == "VERB"
    particles = particles[on_a_verb]
    verbs = verbs[on_a_verb]
    spelt[verbs] = spelt[particles] + spelt[verbs]
    spelt[particles] = ""
    return pd.Series(pd.Categorical.from_codes(*pd.factorize(spelt)))


@cached("pandas")
def content_lemmas(corpus: Corpus) -> tuple[np.ndarray, pd.Series]:
    """The `ids` and `counts` of a `Text`."""
    tokens = corpus.tokens
    if "relation" not in tokens:
        lemmas = tokens["form"]
    else:
        lemmas = _german_lemmas(tokens) if corpus.language == "de" else tokens["lemma"]
        lemmas = lemmas.where(tokens["pos"].isin(_CONTENT))
    lemmas = map_types(
        lemmas, lambda word: spell(word, corpus.language) if _SPELT.fullmatch(word) else None
    )
    counts = lemmas.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    counts = counts[counts > 0].pipe(lambda seen: seen.set_axis(seen.index.astype("str")))
    if len(counts) < 2:
        raise MorphvecError(f"{corpus.name} has too few content words for a space. Use more text.")
    places = np.append(counts.index.get_indexer(lemmas.cat.categories), -1).astype(np.int32)
    return places[lemmas.cat.codes.to_numpy()], counts.rename_axis(None)


def lemmatize(corpus: Corpus) -> Text:
    """The nouns, verbs, adjectives and adverbs of a parsed corpus; of any other, all its words."""
    return Text(corpus, *content_lemmas(corpus))
