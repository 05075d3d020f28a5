"""Paradigms: which form fills which cell of which lexeme. They never come from a corpus's tags."""
