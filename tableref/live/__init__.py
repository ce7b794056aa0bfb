"""An evening at the table: the camera loop, the clock, the recording and what is remembered."""
