"""Lavigne, Boyé and Schalchli's experiments on English preterits and past participles."""
