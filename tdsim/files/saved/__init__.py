"""The `*.tdsim` format."""
