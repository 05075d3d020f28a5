"""The checker for the exercises that have one right answer.

Each notebook's solution works its answer out, so a run of the notebooks tests the keys.
"""

import ast
import base64
import math
import unicodedata
import zlib
from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

from morphvec.errors import MorphvecError
from morphvec.notebook import leftovers
from morphvec.notebook.prose import literal, say

type Answer = float | str

# The keys of the calls that bring none, such as those in the handouts of earlier versions.
_KEYS: dict[str, tuple[Answer, str, dict[Answer, str]]] = {
    "01": (0.5, "Multiply the two rows place by place, add up, and divide by both lengths.", {
        1: "That is the dot product. Divide it by the lengths of both vectors.",
        0.25: "A length is the square root of the sum of squares, not the sum.",
        0: "That is the cosine of *ate* and *eaten*. *Walked* shares a context with *ate*.",
    }),
    "02": (2, "Count the words whose cosine with the guess is higher than the target's, and add 1.", {
        1: "That is its rank with the query left out. Which word is nearest to an unmoved vector?",
    }),
    "03": ("strolled", "Count each word once for every list that it is in.", {
        "walked": "It won with two words to a list. Is it still in every list?",
        "run": "It heads one list, but another word heads two.",
    }),
    "04": (2, "The formula gives (S + R1 − R2) / 2. Give the first of its three numbers.", {
        4: "That would be right if S were the sum of its halves. Here it is their mean.",
        1: "That is the shift's part. The first number stands for the lexeme.",
    }),
    "05": (0.148, "Subtract the line's value at some frequency from its value at twice that.", {
        0.2135: "That is the slope: the gain when the natural logarithm grows by 1.",
        0.064: "You took logarithms to base 10. The line uses natural ones.",
        0.427: "Doubling the frequency adds to its logarithm; it does not double the slope.",
        14.8: "Right in percentage points. Give it as a share, from 0 to 1.",
    }),
    "06": (0.9, "Multiply each cell's two numbers, and divide the preterit's product by their sum.", {
        0.45: "That is the preterit's product. The two products must be scaled to add up to 1.",
        0.1: "That is the participle's probability.",
        0.5: "That is the context alone, which says nothing. Use the form's prior too.",
    }),
    "07": (3, "List the cells that *finis* fills among the six, and count them.", {
        2: "You may have missed a tense: *je finis* is not only a present.",
        4: "Count only the six cells that are named.",
    }),
    "08": (0.2, "Average the cosines of all four pairs across the two families.", {
        0.8: "That is maxSim. The pairs whose cosine is 0 count too.",
        0.267: "The pair that was asked about is one of the four.",
    }),
    "09": (0.4, "Add the right answers to a quarter of the uncovered questions, and divide by 100.", {
        0.5: "That is the accuracy on the covered questions alone.",
        0.3: "An uncovered question gets the credit of a blind guess, not 0.",
        40: "Right as a percentage. Give it as a share, from 0 to 1.",
    }),
    "10": ("bz", "Multiply the two probabilities along each path, and take the largest product.", {
        "ax": "That is greedy search's answer. Compare the whole words' probabilities.",
        "ay": "It starts with the likelier letter, but the whole word is not the likeliest.",
    }),
    "11": (2, "A form is syncretic if it fills two cells or more. Count such forms.", {
        5: "That is the number of cells that they fill. Count the forms.",
        1: "Look at both verbs.",
        3: "*Came* fills one cell only.",
    }),
    "13": (0.75, "Turn each probability into odds, multiply the odds, and turn the product back.", {
        3: "Those are the joined odds. The probability is odds / (1 + odds).",
        0.25: "That is the preterit's probability, or the quick learner's alone.",
        0.575: "That is the mean of the two. Multiply their odds instead.",
        0.225: "That is the participle's product. The two products must be scaled to add up to 1.",
    }),
    "14": (0.8, "Multiply each cell's weights, keep the cells that the form can fill, and rescale.", {
        0.4: "That is its share among all four cells. The form can fill only two of them.",
        0.2: "That is the nominative plural's probability.",
        0.5: "That is chance. Use the context's weights too.",
    }),
}  # fmt: skip


class Key(NamedTuple):
    """The right answer, what to say of any wrong one, and what some likely ones show."""

    right: Answer
    hint: str
    mistakes: Mapping[Answer, str]

    def sealed(self) -> str:
        """The key as text that a student does not read by accident. It is no secret."""
        return base64.b64encode(zlib.compress(repr(tuple(self)).encode())).decode()


def find_key(
    exercise: str,
    right: Answer | None = None,
    hint: str = "",
    mistakes: Mapping[Answer, str] | None = None,
    sealed: str = "",
) -> Key:
    """The key that a call of `check` gives or names."""
    if sealed:
        try:
            return Key(*ast.literal_eval(zlib.decompress(base64.b64decode(sealed)).decode()))
        except (ValueError, zlib.error) as error:
            raise MorphvecError("This cell was changed. Copy it from a fresh handout.") from error
    if right is None and exercise in _KEYS:
        return Key(*_KEYS[exercise])
    if not isinstance(right, Real | str):
        raise MorphvecError(
            f"Exercise {exercise!r} needs its right answer, a number or a word, as in "
            f"mv.check({exercise!r}, answer, right=0.5)."
        )
    return Key(right, hint, dict(mistakes or {}))


def _word(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().lower()


def _same(answer: object, value: Answer) -> bool:
    """A number may be rounded to two decimals, or to two digits if it is under 0.1."""
    if isinstance(value, str):
        return isinstance(answer, str) and _word(answer) == _word(value)
    slack = min(0.0051, 0.051 * abs(value)) or 0.0051
    return isinstance(answer, Real) and math.isclose(answer, value, abs_tol=slack)


def judge(key: Key, answer: object) -> str:
    """What to tell a student."""
    if answer is ... or _same(answer, "..."):
        return "Not answered yet: put your answer in place of the three dots, and run both cells."
    spelt = f"{float(answer):g}" if isinstance(answer, Real) else " ".join(str(answer).split())
    opening = f"Your answer is {literal(spelt[:60])}."
    if _same(answer, key.right):
        return f"{opening} **Right.**"
    hint = key.hint
    if isinstance(key.right, str) and not isinstance(answer, str):
        hint = 'The answer is a word in quotes, such as "word".'
    elif not isinstance(key.right, str) and not isinstance(answer, Real):
        hint = "The answer is a number, such as 0.35."
    why = next((why for wrong, why in key.mistakes.items() if _same(answer, wrong)), hint)
    return f"{opening} **Not yet.** {why}".strip()


def check(
    exercise: str,
    answer: object,
    *,
    right: Answer | None = None,
    hint: str = "",
    mistakes: Mapping[Answer, str] | None = None,
    sealed: str = "",
) -> None:
    """Say whether the answer to an exercise is right, and if not, what is wrong with it.

    Parameters
    ----------
    exercise
        A name for the exercise. In the book it is the notebook's number, such as "08".
    answer
        A number or a word.
    right
        The right answer. The exercises of notebooks 01 to 14 need none.
    hint
        What to say of a wrong answer.
    mistakes
        Some likely wrong answers, each with what to say of it.
    sealed
        Those three in a form that cannot be read at a glance. `morphvec handouts` writes it.

    Examples
    --------
    >>> mv.check("08", 0.2)
    Your answer is 0.2. **Right.**
    >>> mv.check("plural", "oxes", right="oxen", mistakes={"oxes": "That is the regular ending."})
    Your answer is oxes. **Not yet.** That is the regular ending.
    """
    leftovers.guard()
    say(judge(find_key(exercise, right, hint, mistakes, sealed), answer))
