"""The weight of each past episode in an estimate."""
