"""Handicap levels. They stand apart from the engines, since listing a game's options loads none."""

LEVELS = ("rec", "high-school", "college", "professional", "championship")
