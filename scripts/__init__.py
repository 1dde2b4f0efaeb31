"""What the scripts in the repository root share."""
