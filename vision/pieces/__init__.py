"""What every game does with its pieces: finding circles, matching them between frames, and keeping an inventory."""
