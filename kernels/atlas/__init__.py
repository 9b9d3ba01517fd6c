"""Outlines become distances, coverage and blurs, on grids of float32 whose width is whole vectors."""
