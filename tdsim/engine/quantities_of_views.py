"""What a lesson can ask about returns, targets and the two views of TD(λ)."""
