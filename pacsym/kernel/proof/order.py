"""What a claim with O, Omega or Theta means, as the plain statements that settle it.

Nothing here reasons about limits. A proof names the constant, and a refutation names a curve and
the point on it from which any constant M fails. The rest is ordinary certificates.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from pacsym.kernel.errors import InputError, Rejected
from pacsym.kernel.language.parser import parse_name, parse_term
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.language.terms import (
    INFINITY,
    ORDERS,
    App,
    Formula,
    Statement,
    Term,
    Var,
    app,
    is_scalar,
    number,
    substitute,
    substitute_formula,
    variables,
)
from pacsym.kernel.proof.fields import each, typed

# The position on a curve, which is an integer, and the constant that fails there.
POSITION, FACTOR = Var("s"), Var("M")
_ZERO = number(0)
_SHAPES = "f == O(g), Omega(g) or Theta(g), f <= t + O(g), f >= t - O(g) or f >= t + Omega(g)"


@dataclass(frozen=True)
class Order:
    """Some positive constant C has `small <= C*large` for each pair, wherever the givens hold."""

    pairs: tuple[tuple[Term, Term], ...]
    given: tuple[Formula, ...]
    integers: tuple[str, ...]
    names: frozenset[str]
    # The names on which the constant may depend.
    fixed: frozenset[str]
    # If there is one, the claim is made only once this variable is large.
    tending: Var | None

    @classmethod
    def of(cls, statement: Statement) -> Order:
        found = signature(statement)
        given, pairs = tuple(map(Formula.of, found.given)), _pairs(Formula.of(found.claim))
        terms = [term for pair in pairs for term in pair]
        words = {declaration.op for declaration in found.declarations}
        if not all(map(is_scalar, (*given, *terms))) or words - {"constant", "tends"}:
            raise InputError("O, Omega and Theta stand once in a claim, between plain numbers")
        names = frozenset(variables(*terms, *(term for f in given for term in f.terms)))
        fixed = variables(*(d for d in found.declarations if d.op == "constant"))
        if loose := set(variables(*(found.lets.get(name, _ZERO) for name in fixed))) - set(fixed):
            raise InputError(f"a constant is defined by {min(loose)}: declare that a constant too")
        match list(dict.fromkeys(d.args for d in found.declarations if d.op == "tends")):
            case []:
                return cls(pairs, given, statement.integers, names, names & set(fixed), None)
            case [(Var(name) as m, end)] if end == INFINITY and name in names - set(fixed):
                return cls(pairs, given, statement.integers, names, names - {name}, m)
        raise InputError("one variable of the claim may tend to oo, and it cannot be a constant")

    def upheld(self, constant: Term, starts: Sequence[Term]) -> list[Statement]:
        """The statements that prove it."""
        if set(variables(constant, *starts)) - self.fixed or (starts and not self.tending):
            raise Rejected("the constant or a start depends on a variable that is not fixed")
        late = (*self.given, *(Formula((self.tending or _ZERO, t), (">=",)) for t in starts))
        bounds = (
            Formula((small, app("mul", constant, large)), ("<=",)) for small, large in self.pairs
        )
        # A start with no value would make the bounds say nothing.
        claims = [(Formula((constant, _ZERO), (">",)), self.given), (_defined(starts), self.given)]
        stated = [_stated(*pair, self.integers) for pair in (*claims, *((b, late) for b in bounds))]
        return stated + (self._lasting(self.tending, starts) if self.tending else [])

    def _lasting(self, m: Var, starts: Sequence[Term]) -> list[Statement]:
        """The givens go on holding as m grows. If they bounded it, almost any claim would pass."""
        later = Var(max(self.names, key=len) + "_")
        given = (*self.given, *(Formula((later, t), (">=",)) for t in (m, *starts)))
        integers = (*self.integers, later.name) if m.name in self.integers else self.integers
        links = (Formula((r.left, r.right), (r.sign,)) for f in self.given for r in f.relations)
        moving = (link for link in links if m.name in variables(*link.terms))
        return [_stated(substitute_formula(f, {m.name: later}), given, integers) for f in moving]

    def broken(
        self, pair: int, curve: Mapping[str, Term], starts: Sequence[Term]
    ) -> list[Statement]:
        """Those that refute it: for each M, the curve comes to meet the givens and to beat M."""
        moving = {name for name, term in curve.items() if variables(term)}
        if set(curve) != self.names or set(variables(*curve.values())) - {POSITION.name}:
            raise Rejected("the curve must give each variable, by its position alone")
        if moving & self.fixed or (self.tending and curve[self.tending.name] != POSITION):
            raise Rejected("the curve must keep what is fixed, and follow what tends to oo")
        if set(variables(*starts)) - {FACTOR.name} or not 0 <= pair < len(self.pairs):
            raise Rejected("a start may depend on the constant alone")
        small, large = (substitute(term, curve) for term in self.pairs[pair])
        claims = [Formula((small, app("mul", FACTOR, large)), (">",))]
        claims += [substitute_formula(formula, curve) for formula in self.given]
        claims += [
            Formula((app("floor", curve[n]), curve[n]), ("==",))
            for n in self.integers
            if n in curve
        ]
        each_factor = (Formula((FACTOR, _ZERO), (">",)),)
        late = (*each_factor, *(Formula((POSITION, start), (">=",)) for start in starts))
        stated = [_stated(claim, late, (POSITION.name,)) for claim in claims]
        return [*stated, _stated(_defined(starts), each_factor, ())]


def demands(statement: Statement, evidence: object) -> tuple[bool, list[Statement]]:
    """Whether a certificate's "order" is for the claim, and the statements that it has to prove."""
    order, fields = Order.of(statement), typed(evidence, dict, '"order"')
    starts = each(fields.get("starts"), parse_term, '"starts"')
    if "curve" not in fields:
        return True, order.upheld(
            parse_term(typed(fields.get("constant"), str, '"constant"')), starts
        )
    texts: dict[str, Any] = typed(fields["curve"], dict, '"curve"')
    terms = each(list(texts.values()), parse_term, "the curve's terms")
    curve = dict(zip(map(parse_name, texts), terms, strict=True))
    return False, order.broken(typed(fields.get("pair"), int, '"pair"'), curve, starts)


def _stated(claim: Formula, given: tuple[Formula, ...], integers: tuple[str, ...]) -> Statement:
    if not is_scalar(whole := Statement(claim, tuple(dict.fromkeys(given)))):
        raise Rejected("a constant, a start or a curve is no plain term")
    return Statement(claim, whole.given, tuple(n for n in integers if n in whole.variables))


def _defined(terms: Sequence[Term]) -> Formula:
    total = reduce(lambda left, right: app("add", left, right), terms, _ZERO)
    return Formula((total, total), ("==",))


def _pairs(claim: Formula) -> tuple[tuple[Term, Term], ...]:
    """O(g) is some term of at most C*|g| in size, and Omega(g) one of at least |g|/C."""
    if len(claim.signs) != 1:
        raise InputError(f"an order claim is one relation: {_SHAPES}")
    (f, right), (sign,) = claim.terms, claim.signs
    op, gap = "add", f
    match right:
        case App("add" | "sub" as op, (t, App(kind, (g,)))) if kind in ORDERS:
            gap = app("sub", f, t)
        case App("add", (App(kind, (g,)), t)) if kind in ORDERS:
            gap = app("sub", f, t)
        case App(kind, (g,)) if kind in ORDERS:
            pass
        case _:
            raise InputError(f"an order claim reads {_SHAPES}")
    above, below = (app("abs", gap), app("abs", g)), (app("abs", g), app("abs", gap))
    match sign, kind, op:
        case "==", _, _:
            return {"O": (above,), "Omega": (below,), "Theta": (above, below)}[kind]
        case "<=", "O", "add":
            return ((gap, app("abs", g)),)
        case ">=", "O", "sub":
            return ((app("neg", gap), app("abs", g)),)
        case ">=", "Omega", "add":
            return ((app("abs", g), gap),)
    raise InputError(f"an order claim reads {_SHAPES}")
