"""Training of the cell model, which reads monospaced text."""
