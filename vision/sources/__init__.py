"""Where frames come from: videos, cameras, streams and pictures."""
