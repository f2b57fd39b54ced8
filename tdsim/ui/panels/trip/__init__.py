"""A trip along a road, and its predicted times."""
