"""Derivational smoothing: Padó, Šnajder and Zeller (2013), and our own smoother."""
