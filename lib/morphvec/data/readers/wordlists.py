"""A user's rated pairs, synonym questions, derivational families and derivation pairs."""

import re
from statistics import fmean

import pandas as pd

from morphvec.data.readers.layouts import share
from morphvec.data.readers.tables import FilePath, Table, is_number, read_rows
from morphvec.errors import MorphvecError, check_whole

_WORD = "(word|wort|mot|lemma|term|item|concept|w)"
_PAIR = {
    "word1": f"{_WORD}[1a]|first(word)?",
    "word2": f"{_WORD}[2b]|second(word)?",
    "score": "(mean|avg|average|human|gold|sim|similarity)?(score|sim|similarity|relatedness|rating"
    "|mean|value|judge?ment)s?|human(mean)?|gold(standard)?|simlex999|wert|bewertung|ähnlichkeit",
}
_RATER = re.compile(r"(annotator|rater|judge|subject|participant|coder|rating|score)(\d+|[a-z])")
_QUESTION = {"target": "question|word|wort|frage", "answer": "correct|gold|antwort"}
_CANDIDATE = r"(choice|option|candidate|alternative|answer|word|[a-z])?(\d+|[a-h])"
_FAMILY = {"family": "family(id|no|number|name)|familie", "word": "wort|lemma|lexeme|member"}
_DERIVATION = {
    "base": "source|root|stem|lemma",
    "transformation": "tag|type|relation|category|affix|suffix|rule",
    "derived": "target|derivative|derivation|form",
}
_NUMBERED = re.compile(r"[^%]*\d")  # as a family's id is; CatVar's words end in %3
_PART_OF_SPEECH = re.compile(r"_(N[mfn]?|V|A|AJ|AV|[A-Z][a-z]?)(%\d+)?$")  # DErivBase's, CatVar's


def _score_place(table: Table, after: int) -> int:
    """Without a heading, the column of numbers next to the words, or else the only one."""
    rows = list(table.rows.values())
    numeric = [
        place
        for place in range(after + 1, max(map(len, rows)))
        if share(place < len(row) and is_number(row[place]) for row in rows) > 0.5
    ]
    # In `cat,dog,3,5` the last comma may be a decimal one.
    torn = any(len(row) == after + 3 and (row[-2] + row[-1]).isdigit() for row in rows)
    rivals = numeric[1:] and numeric[0] != after + 1
    if table.headings or rivals or (torn and after + 3 not in numeric):
        raise MorphvecError(
            f"{table.file}, line {min(table.rows)}: Which is the score? Head that column `score`, "
            "or give its number, as in score=3. If each rater has a column, head them rater1, "
            "rater2 and so on, to average them. If 3,5 is one number, write 3.5."
        )
    return numeric[0] if numeric else after + 1


def _mean_score(table: Table, line: int, places: list[int]) -> float:
    """The mean of a row's scores. Of several raters, some may have given none."""
    row = table.rows[line]
    given = [row[place] for place in places if place < len(row) and row[place]]
    if not given or not all(map(is_number, given)):
        raise table.fault(line, "If it is a header, name the columns word1, word2 and score.")
    return fmean(float(text.replace(",", ".").replace("−", "-")) for text in given)


def read_pairs(
    path: FilePath, encoding: str | None = None, score: int | None = None
) -> pd.DataFrame:
    """Read pairs of words that people rated.

    Parameters
    ----------
    path
        A table, as text or .xlsx: two words and a score, or the headings word1, word2 and score.
        Columns for several raters (rater1, rater2, ...) are averaged.
    encoding
        The text's encoding, if it is not UTF-8.
    score
        The number of the score's column, counting from 1, where no heading names it.

    Returns
    -------
    DataFrame
        The columns `word1`, `word2` and `score`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("pairs.csv").write_text("tiger;cat;7,35")
    >>> mv.read_pairs("pairs.csv").to_numpy().tolist()
    [['tiger', 'cat', 7.35]]
    """
    table = read_rows(path, encoding, "two words and a score", 3)
    header = table.take_header(_PAIR, optional=["score"])
    numbered = all(len(row) > 3 and (row[0].isdigit()) for row in table.rows.values())
    words = [header.get("word1", int(numbered)), header.get("word2", int(numbered) + 1)]
    if score is not None:
        check_whole("score", score)
        header["score"] = score - 1
    raters = [at for at, heading in enumerate(table.headings) if _RATER.fullmatch(heading)]
    places = [header["score"]] if "score" in header else raters or [_score_place(table, max(words))]
    pairs = pd.DataFrame(table.columns(words), columns=["word1", "word2"])
    return pairs.assign(score=[_mean_score(table, line, places) for line in table.rows])


def read_questions(path: FilePath, encoding: str | None = None) -> pd.DataFrame:
    """Read multiple-choice questions on synonyms.

    Parameters
    ----------
    path
        A table, as text or .xlsx. A row has the target, the candidates, and then the right one or
        its number. Headings may be target, then a, b, c or choice1, choice2, and answer.
    encoding
        The text's encoding, if it is not UTF-8.

    Returns
    -------
    DataFrame
        A row for each candidate: `question` (a number), `target`, `candidate` and `correct`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("questions.txt").write_text("big:red:large:2")
    >>> mv.read_questions("questions.txt").to_numpy().tolist()
    [[0, 'big', 'red', False], [0, 'big', 'large', True]]
    """
    table = read_rows(path, encoding, "a target, its candidates, and the right one's number", 4)
    header = table.take_header(_QUESTION)
    lines = list(table.rows.values())
    if header:
        choices = [at for at, text in enumerate(table.headings) if re.fullmatch(_CANDIDATE, text)]
        choices.sort(key=lambda at: (len(table.headings[at]), table.headings[at]))  # 9 before 10
        lines = table.columns([header["target"], *choices, header["answer"]])
    rows = []
    for question, (line, fields) in enumerate(zip(table.rows, lines, strict=True)):
        target = fields[0]
        candidates = fields[1:-1]
        answer = fields[-1]
        right = [
            answer in (str(place), f"{place}.0", word) for place, word in enumerate(candidates, 1)
        ]
        if target.isdigit() or len(candidates) < 2 or not all(fields) or sum(right) != 1:
            raise table.fault(
                line,
                "The first candidate is number 1. A header names target, a, b, ... and answer.",
            )
        rows += [(question, target, *choice) for choice in zip(candidates, right, strict=True)]
    return pd.DataFrame(rows, columns=["question", "target", "candidate", "correct"])


def read_families(path: FilePath, encoding: str | None = None) -> pd.DataFrame:
    """Read derivational families.

    Parameters
    ----------
    path
        A family a line, as in DErivBase and CatVar, or a table with the headings family and word.
    encoding
        The text's encoding, if it is not UTF-8.

    Returns
    -------
    DataFrame
        The columns `family` (a number) and `word`, without any suffix for the part of speech.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("families.txt").write_text("joggen_V Jogger_Nm")
    >>> mv.read_families("families.txt").to_numpy().tolist()
    [[0, 'joggen'], [0, 'Jogger']]
    """
    table = read_rows(path, encoding, "the words of a family", 2, "\t;,#: ")
    if header := table.take_header(_FAMILY, titles=False):
        rows = table.columns([header["family"], header["word"]])
    elif share(any(map(_NUMBERED.fullmatch, row)) for row in table.rows.values()) > 0.5:
        raise table.fault(max(table.rows), f"A family's number is no word. {table.advice}")
    else:
        rows = [[str(line), word] for line, words in table.rows.items() for word in words if word]
    families = pd.DataFrame(rows, columns=["family", "word"])
    families["family"] = pd.factorize(families["family"])[0]
    families["word"] = families["word"].str.replace(_PART_OF_SPEECH, "", regex=True)
    return families.drop_duplicates(ignore_index=True)


def read_derivations(path: FilePath, encoding: str | None = None) -> pd.DataFrame:
    """Read pairs of a base and a word that is derived from it.

    Parameters
    ----------
    path
        A table, as text or .xlsx, of base, transformation and derived word: in that order, or with
        those headings. Or one of UniMorph's `.derivations`, whose affix is the transformation.
    encoding
        The text's encoding, if it is not UTF-8.

    Returns
    -------
    DataFrame
        The columns `base`, `transformation` and `derived`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("derivations.csv").write_text("bake,AGENT,baker")
    >>> mv.read_derivations("derivations.csv").to_numpy().tolist()
    [['bake', 'AGENT', 'baker']]
    """
    table = read_rows(path, encoding, "a base, a transformation and a derived word", 3, "\t,; ")
    if header := table.take_header(_DERIVATION):
        rows = table.columns([*header.values()])
    elif re.fullmatch(r"[A-Z.]*:[A-Z.]*", table.columns([2])[0][0]):  # UniMorph's, as in V:N
        rows = table.columns([0, 3, 1])
    else:
        table.check_width(min(map(len, table.rows.values())))
        rows = table.unheaded(0, 2, 1)
    return pd.DataFrame(rows, columns=[*_DERIVATION])
