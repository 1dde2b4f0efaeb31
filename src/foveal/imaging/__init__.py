"""Image-processing primitives that know nothing of text, controls or figures."""
