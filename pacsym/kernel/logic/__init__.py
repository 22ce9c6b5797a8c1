"""The layer above the scalar kernel: quantifiers, sums, expectations, integrals and sets."""
