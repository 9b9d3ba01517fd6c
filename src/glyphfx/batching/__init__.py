"""Drawables become a draw list. With `kernels/batching`, every decision about the picture is made here."""
