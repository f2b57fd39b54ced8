"""Any environment, as a graph or a list of episodes."""
