"""A draw list becomes the table that the shaders read."""
