"""Generating derived words: Deutsch, Hewitt and Roth (2018), and our ranking model."""
