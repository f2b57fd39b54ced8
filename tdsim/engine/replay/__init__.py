"""Records tapes, and runs every kind of learner over them."""
