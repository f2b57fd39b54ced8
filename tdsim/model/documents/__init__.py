"""The immutable values that the window shows and files hold."""
