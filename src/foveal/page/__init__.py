"""The page model: what was measured in one image or page, and the pixels behind it."""
