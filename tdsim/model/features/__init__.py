"""Linear features: how they are chosen, and the vector that each state gets."""
