"""Editors for episodes, processes and grids of the user's own."""
