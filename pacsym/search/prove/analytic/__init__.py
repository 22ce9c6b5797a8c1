"""Tight bounds on smooth functions, by subdivision and Taylor polynomials."""
