"""Trains the model that tells selected and disabled text from the rest."""
