"""Lemmas of the wider language: their scripts in `topics/`, and their certificates in `built/`."""
