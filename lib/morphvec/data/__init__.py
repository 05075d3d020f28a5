"""From sources and files to a `Corpus` and its paradigms, and back to files."""
