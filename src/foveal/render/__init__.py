"""Evidence in, text or a picture out. No I/O."""
