"""Formulas and lists of numbers, as text."""
