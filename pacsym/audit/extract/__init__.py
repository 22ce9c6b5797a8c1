"""Formulas and prose to the steps to judge, with their hypotheses."""
