"""Runs and checks a student's own function."""
