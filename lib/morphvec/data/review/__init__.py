"""The round trip of a review: a sheet of tokens goes out, and the user's corrections come back."""

from morphvec.data.review.corrections import read_corrections
from morphvec.data.review.sheet import write_review

__all__ = ["read_corrections", "write_review"]
