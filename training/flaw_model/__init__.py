"""Trains the model that tells overlapping and clipped text from sound text."""
