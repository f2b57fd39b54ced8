"""Gridworlds and their values."""
