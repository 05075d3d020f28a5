"""The settings of the quick learner, the vote and the tagger, each with its reason.

They were chosen on development texts. Change one and rerun a notebook: what depends on it is
learnt again.
"""

# What a form allows
LONGEST_ENDING = 6  # letters. Finnish needs as many for a case and a possessor
BACKOFF = 3  # an ending that fewer forms have is judged by the next shorter one
LISTING_BACKOFF = 100  # the same, for whether the table lists the words with an ending
NEGLIGIBLE = 0.002  # a cell that is less likely than this is not kept among a token's readings

# The quick learner's priors
MARKED = {  # until the text says more, a cell is so much rarer for each of these features
    **dict.fromkeys(["PL", "1"], 0.3),
    **dict.fromkeys(["2", "DU", "IMP", "SBJV", "VOC"], 0.07),
}
HOMOGRAPH = 0.02  # the odds that a listed form of unsurprising frequency is another word
FUNCTION_WORD = 12_000  # an unlisted five-letter word this rare (1 in so many) is likely one
PRIOR_TOKENS = 4  # so many tokens of a form move its prior half way to their own mix

# The quick learner's regression
CLASSES = {"coarse": 40, "fine": 250}  # of words: they let a rare neighbour stand for its kind
PLENTY = 150  # tokens from which a form is thinned, so that a few verbs do not teach everything
UNLISTED = 0.15  # a large text's other words are learnt from at this rate, as they teach less
EXAMPLES = 400_000  # with a third as many, English loses half a point
OWN_WEIGHTS = 12  # the commonest cells have weights beside their features': 5 points in English
PENALTY = 20  # on the weights, with that many examples, so that a rare clue settles nothing
STEPS = 30  # of the optimiser. More make it surer, and no more accurate
BALANCED = 150_000  # with fewer examples, the cells' shares are held nearer to their priors'
COMPLETE = 0.55  # with a table that lists fewer of its kinds of words, the answers are doubted
FLATNESS = 0.1  # and that much of the probability goes by this power of the prior

# The vote of an English encoder
VOTE = 1.2  # the weight of the references' vote
QUICK = 0.4  # and of the quick learner beside it, which has seen the same words

# The tagger
WIDTH = 256  # of its hidden layers
DROPOUT = 0.3  # so that it does not learn the small treebanks by heart
EPOCHS = 10  # five lose a point in German
UNTAUGHT = 0.3  # the chance of a value that no teacher has, which the table must then decide
UNLISTED_CELL = 0.07  # a table is evidence and not law: the odds on a cell that it does not give
ENDING = 0.4  # the power of an ending's evidence, since the encoder has seen the ending too
AGREEMENT = 0.15  # if it fits fewer of the listed tokens to the table, it cannot read the language

# Corrections
CORRECTION_PENALTY = 0.06  # over the cube of the share of the corrected tokens that were wrong
CONTEXT = 0.3  # the size of a context's inputs beside a spelling's, for there are many more
