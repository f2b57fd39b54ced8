"""Each kind of environment, and its values, drawn in its own way."""
