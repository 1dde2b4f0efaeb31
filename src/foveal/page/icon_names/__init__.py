"""Names icons by their shape, with a small model that `training/icon_model` makes."""
