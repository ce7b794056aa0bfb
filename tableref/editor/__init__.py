"""Teaching a board from a photo, checking it and printing it."""
