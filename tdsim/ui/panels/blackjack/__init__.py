"""Blackjack's hand and maps."""
