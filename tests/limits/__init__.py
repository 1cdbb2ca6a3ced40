"""Programs that are large, endless or damaged."""
