"""Between an agent and its text model: images become contexts, and all else passes unchanged."""
