"""The judge of the deriving tasks, and SymPy as a peer on them."""
