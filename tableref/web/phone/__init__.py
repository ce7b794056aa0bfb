"""A phone as the table's camera: a secure server of its own, whose link can send pictures and do nothing else."""
