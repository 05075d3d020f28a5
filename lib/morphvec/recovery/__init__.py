"""Recovering the cell of each syncretic token from untagged text, in any language."""
