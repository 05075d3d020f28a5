"""The rated pairs, synonym questions and pretrained vectors that smoothing is scored on."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.test.utils import datapath

from morphvec import stats
from morphvec.cache import cached
from morphvec.data import wordnet
from morphvec.data.readers.wordlists import read_pairs, read_questions
from morphvec.data.sources import SOURCES
from morphvec.errors import own_file
from morphvec.smoothing.lemmas import Text
from morphvec.smoothing.tasks import BANDS, Task, make_task


def _men() -> pd.DataFrame:
    pairs = read_pairs(SOURCES["men"].files()[0])
    return pairs.assign(word1=pairs["word1"].str[:-2], word2=pairs["word2"].str[:-2])  # sun-n


def _german_wordsim() -> pd.DataFrame:
    """Without any pair of Gur350, since that is a test set and this one is for development."""
    pairs = read_pairs(SOURCES["wordsim-de"].files()[0])
    test = _NAMED["Gur350"]()
    tested = set(map(frozenset, test[["word1", "word2"]].to_numpy()))
    return pairs[[frozenset(two) not in tested for two in pairs[["word1", "word2"]].to_numpy()]]


_NAMED: dict[str, Callable[[], pd.DataFrame]] = {
    "SimLex-999": lambda: read_pairs(datapath("simlex999.txt")),
    "WordSim-353": lambda: read_pairs(datapath("wordsim353.tsv")),
    "Rare Words": lambda: read_pairs(SOURCES["rare-words"].files()[0]),
    "MEN": _men,
    "Gur350": lambda: read_pairs(SOURCES["dkpro"].files("*350*")[0]),
    "Gur65": lambda: read_pairs(SOURCES["dkpro"].files("*65*")[0]),
    "German WordSim-353": _german_wordsim,
    "Reader's Digest": lambda: read_questions(SOURCES["dkpro"].files("*Digest*")[0]),
}


def load(source: str, read: Callable[[Path], pd.DataFrame] = read_pairs) -> pd.DataFrame:
    """A named benchmark, or a file that `read` reads."""
    file = own_file("benchmark", source, _NAMED)
    return (read(file) if file else _NAMED[source]()).reset_index(drop=True)


def pretrained(size: int) -> pd.DataFrame:
    """The commonest lower-case words of `en_core_web_lg`, less those that borrow another's vector."""
    import spacy

    SOURCES["en_core_web_lg"].require()
    vocab = spacy.load("en_core_web_lg", exclude=["tok2vec", "tagger", "parser", "ner"]).vocab
    rows = pd.Series({vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()})
    rows = rows[rows.index.str.fullmatch("[a-z]+")].drop_duplicates()[:size]
    return pd.DataFrame(vocab.vectors.data[rows.to_numpy()], rows.index)


@cached()
def generate_questions(
    counts: pd.Series, families: pd.DataFrame, seed: int = 0, each: int = 400
) -> pd.DataFrame:
    """Synonym questions from WordNet, with up to `each` targets from each frequency band.

    The three wrong candidates have the synonym's part of speech and about its frequency. No
    candidate is of the target's family, or shares its first four letters or contains it.
    """
    senses = wordnet.read()[0]
    senses = senses.assign(count=senses["word"].map(counts[counts > 0])).dropna()
    senses = senses.sample(frac=1, random_state=seed)
    groups = pd.concat([senses["synset"], families["family"].astype(str)])
    groups = groups.groupby(pd.concat([senses["word"], families["word"]]).to_numpy()).agg(set)
    kin = families.groupby("word")["family"].agg(set).to_dict()

    def apart(first: str, second: str) -> bool:
        alike = first[:4] == second[:4] or first in second or second in first
        return not alike and kin.get(first, set()).isdisjoint(kin.get(second, ()))

    pairs = senses.merge(senses[["synset", "word"]], on="synset", suffixes=("", "2"))
    pairs = pairs[list(map(apart, pairs["word"].tolist(), pairs["word2"].tolist()))]
    pairs = pairs.drop_duplicates("word")
    pairs = pairs.groupby(stats.band(pairs["count"], BANDS)).head(each)

    # The words of each part of speech, in order of frequency.
    ranked = senses.drop_duplicates(["pos", "word"]).sort_values("count", kind="stable")
    pools = {pos: pd.Index(words) for pos, words in ranked.groupby("pos")["word"]}

    rng = np.random.default_rng(seed)
    rows = []
    for question, (target, synonym, pos) in enumerate(pairs[["word", "word2", "pos"]].to_numpy()):
        place = pools[pos].get_loc(synonym)
        near = rng.permutation(pools[pos][max(0, place - 20) : place + 20].tolist()).tolist()
        wrong = [w for w in near if apart(target, w) and groups[target].isdisjoint(groups[w])][:3]
        if len(wrong) == 3:
            choices = rng.permutation([synonym, *wrong]).tolist()
            rows += [(question, target, word, word == synonym) for word in choices]
    return pd.DataFrame(rows, columns=["question", "target", "candidate", "correct"])


def tasks(text: Text, lists: list[str], questions: str, families: pd.DataFrame) -> list[Task]:
    """A task for each list of ratings, and last the synonym questions: a file's, or "generated"."""
    rated = [make_task(Path(name).name, load(name), text) for name in lists]
    if questions == "generated":
        quiz = make_task("generated synonyms", generate_questions(text.counts, families), text)
    else:
        quiz = make_task(Path(questions).name, load(questions, read_questions), text)
    return [*rated, quiz]
