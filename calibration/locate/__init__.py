"""Finding a board in a picture, and finding it again after a knock."""
