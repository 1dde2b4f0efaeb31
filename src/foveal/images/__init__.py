"""From a reference to upright RGB pictures."""
