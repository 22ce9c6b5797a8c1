"""The standing of each step."""
