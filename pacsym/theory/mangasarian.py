"""Mangasarian's linear program has optimum 0 exactly when a plane separates the two sets.

It minimises the sum of the slacks s_i >= 0, subject to y_i*(<w, x_i> - t) + s_i >= 1.

Source: Hakl's slides (2013) state the theorem, with no proof.
"""

from pacsym.derivation import Derivation
from pacsym.theory.library import from_library

__all__ = ["overlap_derivation", "scaling_derivation", "zero_slack_derivation"]

_SCORE = {"score": r"y(\langle w, x\rangle - t)"}


def zero_slack_derivation() -> Derivation:
    """A solution whose slack s is 0 has the example strictly on its own side."""
    return (
        Derivation("score", ["score + s >= 1", "s = 0"], quantities=_SCORE)
        .step(">=", "1 - s", "the constraint")
        .step(">", "0", "there is no slack")
    )


def scaling_derivation() -> Derivation:
    """A separator whose least score is g, divided by g, meets every constraint with no slack."""
    return Derivation("score/g", ["score >= g", "g > 0"], quantities=_SCORE).step(
        ">=", "1", "`g` is the least score"
    )


def overlap_derivation() -> Derivation:
    """If a point lies in both convex hulls, the two classes' mean slacks add up to 2 or more."""
    return from_library("slack of hulls that meet")
