"""Training of the line model, the recogniser for proportional and mixed screen text."""
