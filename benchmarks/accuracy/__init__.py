"""The accuracy gate: Foveal's readings, scored against labels. See docs/accuracy.md."""
