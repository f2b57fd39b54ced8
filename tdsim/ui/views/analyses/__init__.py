"""The panels that take a method apart."""
