"""Seeded text for pages: names, records, code and terminal sessions."""
