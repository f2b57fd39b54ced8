"""Many settings over many runs."""
