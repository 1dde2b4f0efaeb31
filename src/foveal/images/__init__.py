"""Turns an image reference into upright RGB pictures."""
