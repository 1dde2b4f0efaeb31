"""Queries over pages that were read: `locate` finds a thing, and `compare` the changes."""
