"""What all learners share: their settings, memory, traces and log."""
