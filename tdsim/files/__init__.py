"""Reads and writes the user's files. No Qt."""
