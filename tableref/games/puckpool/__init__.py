"""PuckPool: its descriptor, referee and evidence."""
