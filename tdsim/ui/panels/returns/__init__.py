"""The n-step returns and the λ-return."""
