"""The normal form of scalar terms, contexts and derivatives."""
