"""Cues in time, and their traces."""
