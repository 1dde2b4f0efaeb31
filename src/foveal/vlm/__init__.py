"""Calls the vision model and verifies its response. No HTTP library loads before a call."""
