"""The sums behind the panels, each a function of a frame."""
