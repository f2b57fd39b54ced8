"""Homework for a class: its list, the sheets, the key and the answers."""
