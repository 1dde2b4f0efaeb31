"""Thin interfaces to the one pipeline. They hold no prompt, geometry, limit or default."""
