"""A style as an AngelCode BMFont: letters -> sprites and kerning -> pages and a descriptor."""
