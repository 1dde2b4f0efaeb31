"""Trains the element model, which says what a box on a screen holds."""
