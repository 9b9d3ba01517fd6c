"""The records that Python and the kernels share. Packed colours are straight RGBA, with red lowest."""
