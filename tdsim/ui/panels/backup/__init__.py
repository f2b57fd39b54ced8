"""The backup diagram."""
