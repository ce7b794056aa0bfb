"""Training the two networks that find and measure the bases of miniature-football figures."""
