"""Saving, opening and exporting."""
