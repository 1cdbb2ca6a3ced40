"""An ahead-of-time compiler and build tool for numeric Python."""
