"""Trains the model that names icons, and gathers the words that people call them by."""
