"""Imported by name, since it comes with an extra."""

hiddenimports = ["av"]
