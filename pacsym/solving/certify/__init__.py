"""Proofs of what the other two parts found."""
