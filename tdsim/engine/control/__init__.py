"""Control: each learner acts to write its own tape, and everything else replays that."""
