"""Readers of structure: each takes a `Scene`. Importing this loads neither numpy nor OpenCV."""

# Raise it when the same pixels and text would give other structure.
VERSION = 2
