"""Elementary thresholds by relaxation: many are tried in numbers, and the tightest is proved."""
