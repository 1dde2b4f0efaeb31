"""Renders evidence as text or as a picture. No I/O."""
