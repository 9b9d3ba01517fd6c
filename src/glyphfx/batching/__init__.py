"""Characters, layers and clips become a `DrawList`. Every decision about the picture is made here."""
