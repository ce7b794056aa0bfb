"""What a club keeps on the disk, beside the logs of its games."""
