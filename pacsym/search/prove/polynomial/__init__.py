"""Methods for polynomial and rational goals that finish a proof in one go."""
