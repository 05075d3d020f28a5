"""The checker for the exercises that have one right answer.

Each notebook's solution works its answer out, so a run of the notebooks tests the values here.
"""

import math
from numbers import Real

from morphvec.errors import unknown
from morphvec.notebook.prose import say

# The right answer, what to say of any wrong one, and what some likely ones show.
_ANSWERS: dict[str, tuple[float | str, str, dict[float | str, str]]] = {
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
        0.5: "That is the context alone, which says nothing. Use the form's leaning too.",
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
}  # fmt: skip


def _same(answer: object, value: float | str) -> bool:
    if isinstance(value, str):
        return isinstance(answer, str) and answer.strip().lower() == value
    return isinstance(answer, Real) and math.isclose(answer, value, abs_tol=0.0051)


def judge(exercise: str, answer: object) -> str:
    """What to tell a student about an answer."""
    if exercise not in _ANSWERS:
        raise unknown("exercise", exercise, _ANSWERS)
    right, method, mistakes = _ANSWERS[exercise]
    if answer is ...:
        return "Not answered yet: put your answer in place of the three dots, and run both cells."
    if _same(answer, right):
        return "**Right.**"
    if not isinstance(answer, str if isinstance(right, str) else Real):
        kind = (
            'a word in quotes, such as "word"'
            if isinstance(right, str)
            else "a number, such as 0.75"
        )
        return f"**Not yet.** The answer is {kind}."
    return "**Not yet.** " + next(
        (why for wrong, why in mistakes.items() if _same(answer, wrong)), method
    )


def check(exercise: str, answer: object) -> None:
    """Say whether an answer is right, and if not, what is wrong with it."""
    say(judge(exercise, answer))
