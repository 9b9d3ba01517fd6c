"""The OpenGL back end: a draw list becomes one table, and one draw call renders it."""
