"""The map of bootstrapping against sampling."""
