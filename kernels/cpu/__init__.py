"""A draw list becomes pixels in memory."""
