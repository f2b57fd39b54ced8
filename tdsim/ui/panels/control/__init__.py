"""The panels for finding the best policy."""
