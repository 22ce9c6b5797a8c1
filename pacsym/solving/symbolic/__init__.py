"""Rewriting an inequality until its unknown stands alone."""
