"""One shot, from the flick until all is at rest. Places and velocities are complex numbers here: x + iy, in mm."""
