"""All that the package knows of the compiled kernels: their records, their signatures and the loader.

The kernels' source imports this folder when it is built, so only `library` may load anything.
"""
