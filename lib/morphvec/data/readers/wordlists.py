"""A user's rated pairs, synonym questions, derivational families and derivation pairs."""

import re
from itertools import islice

import pandas as pd

from morphvec.data.readers.tables import FilePath, Table, is_number, read_rows
from morphvec.errors import MorphvecError, check_whole

_WORD = "(word|wort|mot|lemma|term|item|concept|w)"
_PAIR = {
    "word1": f"{_WORD}[1a]|first(word)?",
    "word2": f"{_WORD}[2b]|second(word)?",
    "score": "(mean|avg|average|human|gold|sim|similarity)?(score|sim|similarity|relatedness|rating"
    "|mean|value|judge?ment)s?|human|gold(standard)?|simlex999|wert|bewertung|ähnlichkeit",
}
_QUESTION = {"target": "target|question|word|wort|frage", "answer": "answer|correct|gold|antwort"}
_FAMILY = {"family": "family|familie", "word": "word|wort|lemma"}
_DERIVATION = {
    "base": "base|source|root|stem|lemma",
    "transformation": "transformation|tag|type|relation|category",
    "derived": "derived|target|derivative|derivation|form",
}
_PART_OF_SPEECH = re.compile(r"_(N[mfn]?|V|A|AJ|AV|[A-Z][a-z]?)(%\d+)?$")  # DErivBase's, CatVar's


def _score_place(table: Table, after: int, named: bool) -> int:
    """The one column of numbers after the words; of several unnamed ones, that next to them."""
    rows = list(table.rows.values())
    numeric = [
        place
        for place in range(after + 1, max(map(len, rows)))
        if 2 * sum(is_number(row[place]) for row in rows if place < len(row)) > len(rows)
    ]
    # In `cat,dog,3,5` the last comma may be a decimal one.
    torn = all(field.isdigit() for row in rows for field in row[after + 1 :]) and any(
        len(row) == after + 3 for row in rows
    )
    if torn or (len(numeric) > 1 and (named or numeric[0] != after + 1)):
        raise MorphvecError(
            f"{table.file}, line {min(table.rows)}: several columns hold numbers. Which is the "
            "score? Head it `score`, or give its number, as in score=4. If 3,5 is one number, "
            "write 3.5."
        )
    return numeric[0] if numeric else after + 1


def read_pairs(
    path: FilePath, encoding: str | None = None, score: int | None = None
) -> pd.DataFrame:
    """Rated pairs: word1, word2, score. `score` is that column's number, counting from 1."""
    table = read_rows(path, encoding, "two words and a score", 3)
    header = table.take_header(_PAIR, 2, 3)
    numbered = all(len(row) > 3 and (row[0].isdigit()) for row in table.rows.values())
    words = [header.get("word1", int(numbered)), header.get("word2", int(numbered) + 1)]
    if score is not None:
        check_whole("score", score)
        header["score"] = score - 1
    place = header["score"] if "score" in header else _score_place(table, max(words), bool(header))
    rows = table.columns([*words, place])
    for line, (*_, value) in zip(table.rows, rows, strict=True):
        if not is_number(value):
            raise table.fault(line, "If it is a header, name the columns word1, word2 and score.")
    pairs = pd.DataFrame(rows, columns=["word1", "word2", "score"])
    return pairs.assign(
        score=pairs["score"].str.replace(",", ".").str.replace("−", "-").astype(float)
    )


def read_questions(path: FilePath, encoding: str | None = None) -> pd.DataFrame:
    """Synonym questions, a row for each candidate: question, target, candidate, correct.

    A line of the file has the target, the candidates, and then the right one or its number.
    """
    table = read_rows(path, encoding, "a target, its candidates, and the right one's number", 4)
    header = table.take_header(_QUESTION, 2, 4)
    rows = []
    for question, (line, fields) in enumerate(table.rows.items()):
        end = header["answer"] + 1 if header else None
        target, *candidates = fields[header.get("target", 0) : end] or [""]
        answer = candidates.pop() if candidates else ""
        right = [
            answer in (str(place), f"{place}.0", word) for place, word in enumerate(candidates, 1)
        ]
        if not target or len(candidates) < 2 or not all(candidates) or sum(right) != 1:
            raise table.fault(line, "The first candidate is number 1.")
        rows += [(question, target, *choice) for choice in zip(candidates, right, strict=True)]
    return pd.DataFrame(rows, columns=["question", "target", "candidate", "correct"])


def read_families(path: FilePath, encoding: str | None = None) -> pd.DataFrame:
    """Derivational families: family, word. A line of the file is a family, as in DErivBase."""
    table = read_rows(path, encoding, "the words of a family", 2, "\t;,#: ")
    top = [{field.lower() for field in row} for row in islice(table.rows.values(), 10)]
    if any(row & {"family", "familie"} and row & {"word", "wort", "lemma"} for row in top):
        header = table.take_header(_FAMILY, 2, 2)
        if not header:
            raise table.fault(min(table.rows), "A header should name only family and word.")
        rows = table.columns([header["family"], header["word"]])
    else:
        rows = [[str(line), word] for line, words in table.rows.items() for word in words if word]
    families = pd.DataFrame(rows, columns=["family", "word"])
    families["family"] = pd.factorize(families["family"])[0]
    families["word"] = families["word"].str.replace(_PART_OF_SPEECH, "", regex=True)
    return families.drop_duplicates(ignore_index=True)


def read_derivations(path: FilePath, encoding: str | None = None) -> pd.DataFrame:
    """Derivation pairs: base, transformation, derived."""
    table = read_rows(path, encoding, "a base, a transformation and a derived word", 3, "\t,; ")
    header = table.take_header(_DERIVATION, 3, 3)
    pairs = pd.DataFrame(table.columns(list(header.values()) or [0, 1, 2]), columns=[*_DERIVATION])
    if not header and pairs.nunique().min() < pairs["transformation"].nunique() / 2:
        raise table.fault(min(table.rows), "For another order, name the columns in a first line.")
    return pairs
