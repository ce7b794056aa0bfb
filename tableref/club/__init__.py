"""A club at one table: its players, competitions, ratings and practice."""
