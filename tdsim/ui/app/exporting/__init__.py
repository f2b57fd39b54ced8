"""Exporting pictures, numbers and animations."""
