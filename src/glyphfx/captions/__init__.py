"""Subtitle files become pages of timed words: reading -> words -> paging -> caption_page."""
