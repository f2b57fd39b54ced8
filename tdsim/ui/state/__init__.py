"""The scene on show, its undo history, and work done off the GUI thread."""
