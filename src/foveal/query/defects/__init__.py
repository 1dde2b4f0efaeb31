"""Finds what is wrong with a page."""
