"""The scalar rules, the axioms, and the replay of certificates."""
