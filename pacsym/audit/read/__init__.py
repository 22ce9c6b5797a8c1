"""Documents to formulas and prose, with their places."""
