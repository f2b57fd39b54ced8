"""Monte-Carlo and temporal-difference learning, made visible."""
