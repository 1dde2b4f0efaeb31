"""Makes `cells.onnx`, the model that reads monospaced text cell by cell."""
