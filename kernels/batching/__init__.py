"""A frame of recorded draws becomes a draw list."""
