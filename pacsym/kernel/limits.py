"""Limits on size and nesting. Input past them is refused; a search past them says "unknown"."""

FORMULA_CHARACTERS = 20_000
BRACKET_DEPTH = 60
TERM_HEIGHT = 200
NUMBER_DIGITS = 4_000
DECIMAL_EXPONENT = 4_000

# Longer rationals are enclosed in a ball when evaluating, and refused in a proof.
EXACT_BITS = 1 << 16
PRECISIONS = (64, 256, 2_048, 16_384)
# The number of nodes that one evaluation may visit, those inside sums included.
EVALUATION_STEPS = 2_000_000

# The normal form: its length, the largest power of a sum that is multiplied out, the longest sum
# that is written out, and the highest degree that is factored. Certificates depend on these.
MONOMIALS = 600
EXPANDED_POWER = 24
UNROLLED_TERMS = 64
UNROLLED_NESTED_TERMS = 4_096
FACTORED_DEGREE = 64
CONE_COORDINATES, CONE_DEGREE, CONE_MONOMIALS = 16, 200, 20_000
INTERVAL_BITS = 128
CERTIFICATE_STEPS = 100_000
LEMMA_DEPTH = 20
