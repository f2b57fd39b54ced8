"""The mathematics, in plain Python: standard library and NumPy only."""
