"""Vectors for words and for tokens.

The two skip-gram trainers, `shared` and `reference`, have one signature. Each takes `ids` (the
text as word numbers), `spans` (a start and an end for each sentence, in training order), `counts`
(each word's frequency, falling) and gensim's settings. Each returns the word vectors and the
context vectors.
"""
