"""Training the network that finds pucks and strikers, on scenes that are drawn here."""
