"""How things look: the theme, and small painters."""
