"""Opening, saving and autosaving documents."""
