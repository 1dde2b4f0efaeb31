"""Readers: a picture goes in, observations come out."""
