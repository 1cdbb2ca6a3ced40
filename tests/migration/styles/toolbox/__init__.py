"""Functions that the build script takes from elsewhere."""
