"""Roots, solution sets, and what an inequality implies."""
