"""A proxy between an agent and its text model: images become contexts, all else is unchanged."""
