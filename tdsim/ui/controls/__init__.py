"""Widgets that turn the user's actions into new scenes. None holds simulation state."""
