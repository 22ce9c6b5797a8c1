"""Finite models of the wider language, and the judge that confirms a counterexample."""
