"""Series, integrals and infinite products: that they exist, their values, and bounds on them."""
