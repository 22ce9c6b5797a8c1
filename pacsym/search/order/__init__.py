"""Limits and orders of growth, each reduced to plain inequalities for the kernel."""
