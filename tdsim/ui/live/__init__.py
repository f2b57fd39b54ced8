"""A live scene: its store, its picture, and the way between them."""
