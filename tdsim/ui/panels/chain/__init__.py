"""A walk: states in a row between two exits."""
