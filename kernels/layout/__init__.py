"""Shaped glyphs and broken lines become the tables of a layout."""
