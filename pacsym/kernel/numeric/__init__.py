"""Exact values, intervals, and truth at a point."""
