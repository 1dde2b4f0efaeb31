"""Trains the model that tells the size, weight, family and strength of some text."""
