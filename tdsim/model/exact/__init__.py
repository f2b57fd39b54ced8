"""Answers that are solved for, not sampled."""
