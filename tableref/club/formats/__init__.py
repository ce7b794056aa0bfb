"""The formats of competition. Each is a pure function from what has been played to the fixtures that are due."""
