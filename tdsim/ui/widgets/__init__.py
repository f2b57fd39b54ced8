"""Plain controls and dialogs, which know nothing of scenes."""
