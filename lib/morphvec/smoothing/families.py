"""Derivational families from lexicons, as tables of family and word."""

import json

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from morphvec.data import wordnet
from morphvec.data.readers.tables import read_rows
from morphvec.data.readers.wordlists import read_families
from morphvec.data.sources import SOURCES
from morphvec.errors import own_file
from morphvec.smoothing.lemmas import spell
from morphvec.smoothing.spaces import number


def from_links(links: pd.DataFrame) -> pd.DataFrame:
    """The families that derivations (word1, word2) join words into."""
    words, left, right = number(links)
    graph = sparse.coo_array((np.ones(len(links)), (left, right)), (len(words),) * 2)
    return pd.DataFrame({"family": connected_components(graph, directed=False)[1], "word": words})


def distances(links: pd.DataFrame, words: pd.Index) -> pd.DataFrame:
    """Each `word` with each `member` of its family, itself included, and the `steps` between them."""
    both_ways = np.vstack([links[["word1", "word2"]], links[["word2", "word1"]]])
    neighbours = pd.DataFrame(both_ways, columns=["member", "next"])
    found = pd.DataFrame({"word": words, "member": words, "steps": 0})
    newest = found
    while len(newest):
        further = newest.merge(neighbours)
        further = further.assign(member=further["next"], steps=further["steps"] + 1)
        before = len(found)
        found = pd.concat([found, further.drop(columns="next")]).drop_duplicates(["word", "member"])
        newest = found[before:]
    return found.reset_index(drop=True)


def agreement(families: pd.DataFrame, gold: pd.DataFrame, words: pd.Index) -> pd.DataFrame:
    """For each word of `gold`, the precision and recall of its relatives among `words`.

    A relative that the word's gold family lacks is wrong. Where there is no relative to judge, the
    figure is missing.
    """
    gold = gold[gold["word"].isin(words)]

    def relatives(table: pd.DataFrame) -> pd.DataFrame:
        members = table[table["word"].isin(words)].rename(columns={"word": "member"})
        pairs = table[table["word"].isin(gold["word"])].merge(members)
        return pairs.query("word != member")[["word", "member"]].drop_duplicates()

    proposed = relatives(families)
    true = relatives(gold)
    scores = gold.drop_duplicates("word").set_index("word")
    right = proposed.merge(true)["word"].value_counts().reindex(scores.index, fill_value=0)
    scores["precision"] = right / proposed["word"].value_counts()
    scores["recall"] = right / true["word"].value_counts()
    return scores


def _wordnet() -> pd.DataFrame:
    """WordNet also links *king* to *royal*. We keep the links whose words share a start."""
    links = wordnet.read()[1]
    single = links["word1"].str.isalpha() & links["word2"].str.isalpha()
    return from_links(links[single & (links["word1"].str[:2] == links["word2"].str[:2])])


def _morphynet() -> pd.DataFrame:
    rows = read_rows(SOURCES["morphynet"].files()[0], None, "two words", 2).columns([0, 1])
    return from_links(pd.DataFrame(rows, columns=["word1", "word2"]))


def _derivbase_sample() -> pd.DataFrame:
    trees = json.loads(SOURCES["derivbase-sample"].files()[0].read_bytes())
    rows = [
        (family, node["data"]["id"].rpartition("_")[0])
        for family, tree in enumerate(trees)
        for node in tree["nodes"]
    ]
    return pd.DataFrame(rows, columns=["family", "word"])


_NAMED = {
    "wordnet": _wordnet,
    "catvar": lambda: read_families(SOURCES["catvar"].files()[0]),
    "morphynet": _morphynet,
    "derivbase-sample": _derivbase_sample,
}


def load(source: str, language: str) -> pd.DataFrame:
    """The families of a named lexicon or of a file, spelt as the spaces spell them."""
    file = own_file("families", source, _NAMED)
    families = read_families(file) if file else _NAMED[source]()
    families["word"] = [spell(word, language) for word in families["word"].tolist()]
    return families.drop_duplicates(ignore_index=True)


def shuffle(families: pd.DataFrame, words: pd.Index, seed: int = 0) -> pd.DataFrame:
    """The control: families of the same sizes, among which `words` have changed places."""
    moved = pd.Index(families["word"].unique()).intersection(words)
    swap = pd.Series(np.random.default_rng(seed).permutation(moved.to_numpy(object)), moved)
    return families.assign(word=families["word"].map(swap).fillna(families["word"]))
