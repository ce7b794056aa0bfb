"""One pure engine a game: a state and an event give the next state."""
