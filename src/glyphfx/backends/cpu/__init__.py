"""The CPU back end: kernels draw a list into the memory of an array, a Surface or an image."""
