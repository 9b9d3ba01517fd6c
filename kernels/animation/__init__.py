"""Runs the bytecode of effects over blocks of characters."""
