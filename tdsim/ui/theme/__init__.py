"""Colours, sizes, fonts and typesetting."""
