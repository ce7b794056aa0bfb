"""The version, which logs and rulings record."""

VERSION = "0.1.0"
