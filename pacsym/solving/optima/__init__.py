"""The best value of a term over some of its variables."""
