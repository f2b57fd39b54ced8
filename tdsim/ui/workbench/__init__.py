"""A live scene: its panels, and the transport that moves it."""
