"""Where episodes come from: processes, grids and data, and the tapes drawn from them."""
