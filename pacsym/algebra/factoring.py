"""Cancelling and factoring, which the kernel's normal form does for the algebra on terms."""

from __future__ import annotations

from fractions import Fraction

from pacsym.algebra.arithmetic import is_sum, product, replaced, tidy
from pacsym.algebra.letters import fresh
from pacsym.algebra.oracle import Oracle, Renamed
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.terms import App, Term, Var, number, substitute, subterms
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Normaliser
from pacsym.syntax.readable import as_term

_LONGEST, _LONGEST_FACTORED = 3_000, 1_000
# The normal form would write these with abs and floor, which reads no better.
_OPAQUE = ("max", "min", "ceil")


def factored(term: Term, oracle: Oracle) -> Term:
    """The term over one denominator, as a product of irreducible factors; or else as it was."""
    if kink := next((p for p in subterms(term) if isinstance(p, App) and p.op in _OPAQUE), None):
        letter = fresh("k", term)
        inner = factored(replaced(term, kink, letter), Renamed(oracle, letter.name, kink))
        return tidy(substitute(inner, {letter.name: kink}))
    try:
        normaliser = Normaliser(Context())
        for part in dict.fromkeys(reversed(list(subterms(term)))):
            if (isinstance(part, Var) or is_sum(part)) and (side := oracle.sign(part)):
                normaliser.require(normaliser.term(part, {}) * side, ">")
        poly = normaliser.term(term, {})
        if len(poly.text) > _LONGEST or normaliser.context.is_empty:
            return term
        scale, found = factor(poly)
        if sum(len(base.text) for base, _ in found) > _LONGEST_FACTORED:
            return term
        pairs = [(tidy(as_term(base)), number(q)) for base, q in found]
    except (Rejected, Undecided, InputError):
        return term
    return product(Fraction(int(scale.p), int(scale.q)), pairs)
