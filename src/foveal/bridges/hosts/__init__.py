"""Coding agents: starting one behind the proxy, and registering Foveal in its settings."""
