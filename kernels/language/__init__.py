"""What kernels are written with: functions, records, memory and vectors.

A kernel allocates nothing and raises nothing. It checks no bounds, except in the build that is made to.
"""
