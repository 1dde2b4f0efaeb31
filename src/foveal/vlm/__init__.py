"""The vision model. Nothing here loads an HTTP library until a call has to be made."""
