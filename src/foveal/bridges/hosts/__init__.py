"""Starts a coding agent behind the proxy, and registers Foveal in its settings."""
