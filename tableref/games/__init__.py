"""The game contract, its registry, and a folder a game."""
