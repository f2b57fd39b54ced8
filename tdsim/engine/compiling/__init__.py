"""Makes plain functions fast: Numba, its cache, and lanes."""
