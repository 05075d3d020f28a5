"""Readers: each turns one file into a stream of tokens for `Corpus.from_tokens`."""
