"""Makes the models that Foveal ships. It is no part of the installed package."""
