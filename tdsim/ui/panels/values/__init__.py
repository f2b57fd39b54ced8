"""Estimates against the truth, state by state."""
