"""A `DrawList` becomes pixels in memory, and nothing else."""
