"""The catalogue of boards, and the tables calibrated on them."""
