"""The forward view against the backward view."""
