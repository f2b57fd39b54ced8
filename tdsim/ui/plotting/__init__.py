"""What plots and drawings are built from."""
