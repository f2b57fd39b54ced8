"""Replays tapes through the model's learners, compiled where that pays. No Qt."""
