"""Looking at a game again: its frames one by one, new measurements, and rulings to hand to the other player."""
