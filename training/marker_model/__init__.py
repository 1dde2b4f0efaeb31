"""Trains the model that says what a line of a diagram ends in."""
