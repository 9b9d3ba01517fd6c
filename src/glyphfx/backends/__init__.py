"""A `DrawList` becomes pixels, and nothing else."""
