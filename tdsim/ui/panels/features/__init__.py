"""Learning with features: the features, their weights, and the environments made for them."""
