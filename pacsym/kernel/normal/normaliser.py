"""Terms to normal form, in a context. Each rewrite that needs a sign asks the context for it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import factorial, prod

from flint import fmpq

from pacsym.kernel import limits
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.language.functions import GAMMA, RECORDS
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.templates import Condition, Integer, domain
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.factors import factor, primes
from pacsym.kernel.normal.poly import (
    ONE,
    PI,
    ZERO,
    Atom,
    Exponent,
    Poly,
    exponent_of,
    fresh,
    rational,
)

HALF = fmpq(1, 2)


@dataclass(frozen=True, eq=False)
class Goal:
    """`poly sign 0` at every point of the context, where poly is already known to be defined."""

    context: Context
    poly: Poly
    sign: str

    def __str__(self) -> str:
        return f"{self.poly} {self.sign} 0"


class Normaliser:
    """Builds Polys, and lists as goals the conditions under which they are defined.

    A result is defined, and has the value asked for, once those goals are proved.
    """

    def __init__(self, context: Context) -> None:
        self.context = context
        self.goals: list[Goal] = []
        self.in_sum = False
        self.copies = 1  # how many times the sums around this place are written out

    def trusting(self) -> Trusting:
        """Go on from here, with the same list of goals, to terms that are known to be defined."""
        onward = Trusting(self.context)
        onward.goals = self.goals
        return onward

    def require(self, poly: Poly, sign: str) -> None:
        if not self.context.knows(poly, sign):
            self.goals.append(Goal(self.context, poly, sign))
            self.context = self.context.assume(poly, sign)

    def need(self, poly: Poly, sign: str) -> None:
        """Require something without which the input would have no value."""
        self.require(poly, sign)

    def require_integer(self, poly: Poly) -> None:
        if not self.context.is_integer(poly):
            raise Rejected(f"{poly} is not known to be an integer")

    # The three ways in: a user's term, a substitution, and a Poly from a certificate.

    def relation(self, relation: Relation, values: Mapping[str, Poly]) -> tuple[Poly, str]:
        gap = self.term(relation.left, values) - self.term(relation.right, values)
        return -gap if "<" in relation.sign else gap, relation.sign.replace("<", ">")

    def term(self, term: Term, values: Mapping[str, Poly]) -> Poly:
        match term:
            case Num(value):
                return Poly.number(rational(value))
            case Var(name):
                return values[name] if name in values else Poly.variable(name)
            case App("sum", (summand, Var(index), low, high)):
                ends = self.term(low, values), self.term(high, values)
                return self.sum(lambda inner, i: inner.term(summand, {**values, index: i}), *ends)
        return self.apply(term.op, *(self.term(arg, values) for arg in term.args))

    def rebuild(self, poly: Poly, values: Mapping[Atom, Poly], defined: bool = True) -> Poly:
        """Put values in place of atoms. With no values, redo every rewrite in this context.

        What the values do not touch is taken to be defined, unless `defined` is false.
        """
        powers: dict[tuple[Atom, Exponent], Poly] = {}
        for atom, q in (pair for monomial in poly.terms for pair in monomial):
            if (atom, q) in powers:
                continue
            if atom in values:
                powers[atom, q] = self.power(values[atom], q)
            elif atom.kind == "var" or (values and not any(a.names <= atom.names for a in values)):
                powers[atom, q] = Poly.power(atom, q)
                if not defined:
                    self.admit(powers[atom, q])
            elif atom.kind == "sum":
                ends = [self.rebuild(end, values, defined) for end in atom.args[2:]]
                powers[atom, q] = self.power(self.sum(summand_of(atom, values), *ends), q)
            else:
                args = [self.rebuild(arg, values, defined) for arg in atom.args]
                powers[atom, q] = self.power(self.apply(atom.kind, *args), q)
        return Poly.total(
            prod((powers[pair] for pair in monomial), start=ONE) * c
            for monomial, c in poly.terms.items()
        )

    def admit(self, poly: Poly, *defined: Poly) -> None:
        """Require that poly is defined, as the terms in `defined` and in the context are."""
        if not poly.names <= self.context.names:
            raise Rejected(f"{poly} has a variable that is not in scope")
        known = (*defined, *self.context.table)
        for part in poly.parts:
            if any(part in other.parts for other in known):
                continue
            atom, negative, fractional = part
            if atom.kind == "sum":
                self._admit_sum(*atom.args)
            elif atom.kind in RECORDS:
                self.require_domain(atom.kind, *atom.args)
            if negative or fractional:
                self.require(Poly.power(atom, 1), _domain_sign(negative, fractional))

    def _admit_sum(self, summand: Poly, index: Poly, low: Poly, high: Poly) -> None:
        self.admit(low)
        self.admit(high)
        inner, j = self.inside(low, high)
        if not summand.names - index.names <= self.context.names:
            raise Rejected(f"{summand} has a variable that is not in scope")
        inner.admit(summand.renamed(index.text, j.text))

    def require_domain(self, op: str, *args: Poly) -> None:
        """One condition of each clause of the domain: any that is known, or else the usual one."""
        if op == "binomial":  # what is known of these atoms holds for an integer k only
            self.require_integer(args[1])
        if op == "lambertw" and args[1].value not in (0, -1):
            raise Rejected(f"{op} has the wrong arguments")
        values = dict(zip(RECORDS[op].parameters, args, strict=False))
        for *others, usual in domain(op):
            findings = [self._decide(other, values) for other in others]
            if any(findings):
                continue
            if isinstance(usual, Integer):
                if not self._decide(usual, values):
                    raise Rejected(f"{self.term(usual.term, values)} is not known to be an integer")
            else:
                is_only_way = None not in findings
                (self.need if is_only_way else self.require)(*self.relation(usual, values))

    def _decide(self, condition: Condition, values: Mapping[str, Poly]) -> bool | None:
        """True if the condition is known, and False if it compares two numbers and fails."""
        if isinstance(condition, Integer):
            is_integer = self.context.is_integer(self.term(condition.term, values))
            return (condition.holds and is_integer) or None
        gap, sign = self.relation(condition, values)
        return self.context.knows(gap, sign) or (None if gap.value is None else False)

    # A constructor for each operator, and for each function with algebra of its own.

    def apply(self, op: str, *args: Poly) -> Poly:
        match op, args:
            case "add", [x, y]:
                return x + y
            case "sub", [x, y]:
                return x - y
            case "mul", [x, y]:
                return x * y
            case "div", [x, y]:
                return x * self.power(y, -1)
            case "neg", [x]:
                return -x
            case "base", [x]:
                return x
            case "e", []:
                return self.exp(ONE)
            case "pi", []:
                return PI
            case "pow" | "exp" | "log" | "abs" | "floor" | "gamma" | "binomial", _:
                constructor: Callable[..., Poly] = getattr(self, op)
                return constructor(*args)
        if op not in RECORDS:
            raise Rejected(f"{op} is no function of numbers")
        if RECORDS[op].folds:
            return reduce(lambda x, y: self._from_record(op, x, y), args)
        return self._from_record(op, *args)

    def _from_record(self, op: str, *args: Poly) -> Poly:
        record, x = RECORDS[op], args[0]
        if not record.inherits_domain:
            self.require_domain(op, *args)
        # A sum with a great many terms is better enclosed than added up.
        is_long = op == "harmonic" and (x.value or 0) > limits.UNROLLED_TERMS
        if record.definition and not is_long:
            return self.template(op, record.definition, *args)
        if record.quarter_turn:
            # A half turn changes the sign. What is left is within (-pi/4, 3*pi/4].
            turns = x * PI.raised(-1)
            halves = self._integer_terms(turns) + int((turns.constant + HALF / 2).ceil() - 1)
            if halves.terms:
                return self.pow(-ONE, halves) * self.apply(op, x - halves * PI)
            if turns.constant > HALF / 2:
                return self.template(op, record.quarter_turn, x - PI * HALF)
        # The sign that is taken out is not that of a multiple of pi, which was just settled.
        rest = x - PI * (x * PI.raised(-1)).constant
        if record.parity and (rest if rest.terms else x).primitive[0] < 0:
            return self.apply(op, -x) * record.parity
        for point, value in record.values.items() if not x.names else ():
            if x == self.template(op, point):
                return self.template(op, value)
        return Poly.function(op, *args)

    def template(self, op: str, text: str, *args: Poly) -> Poly:
        """A formula from the function's record, at these arguments."""
        return self.term(parse_term(text), dict(zip(RECORDS[op].parameters, args, strict=False)))

    def power(self, base: Poly, q: Exponent) -> Poly:
        if q in (0, 1):
            return base if q else ONE
        fractional = q.denominator != 1
        if q < 0 or fractional:
            self.need(base, _domain_sign(q < 0, fractional))
        elif len(base.terms) > 1 and q <= 4:
            return base ** int(q)
        scale, factors = factor(base)
        if not scale:
            return ZERO
        flip, pieces = 1 if scale > 0 else -1, [*primes(abs(scale))]
        signs = self.context.signs
        if not fractional:
            for f, p in factors:
                turn = -1 if p.denominator == 1 and 1 not in signs(f) else 1
                flip *= turn if p % 2 else 1
                pieces.append((f * turn, p))
        elif all(p % 2 == 0 or not {-1, 1} <= signs(f) for f, p in factors):
            # The base is not negative, so it is the product of its factors' absolute values.
            pieces += [(self.abs(f), p) for f, p in factors]
        else:
            turn, positives, core = self.context.split(factors)
            pieces += [*positives, (core * (flip * turn), 1)]
        return prod((f.raised(p * q) for f, p in pieces), start=ONE * (flip if q % 2 == 1 else 1))

    def pow(self, base: Poly, exponent: Poly) -> Poly:
        if (q := exponent.value) is not None:
            return self.power(base, exponent_of(q))
        self.require_domain("pow", base, exponent)
        knows = self.context.knows
        if knows(base, ">"):
            return self.exp(exponent * self.log(base))
        if knows(exponent, "=="):
            return ONE
        if knows(base, "==") and knows(exponent, ">"):
            return ZERO
        if knows(base, "<") and self.context.is_integer(exponent):
            odd = Poly({m: fmpq(1) for m, c in exponent.terms.items() if m and c.p % 2})
            sign = Poly.function("pow", -ONE, odd) if odd.terms else ONE
            return sign * (-1 if exponent.constant.p % 2 else 1) * self.pow(-base, exponent)
        whole = int(exponent.constant.floor())
        if whole > 0 and knows(exponent - whole, ">="):
            return Poly.function("pow", base, exponent - whole) * self.power(base, whole)
        return Poly.function("pow", base, exponent)

    def exp(self, x: Poly) -> Poly:
        result = ONE
        for monomial, c in _proper_fractions(x).terms.items():
            unit = Poly({monomial: fmpq(1)})
            if unit.atom and unit.atom.kind == "log":
                result *= unit.atom.args[0].raised(exponent_of(c))
            else:
                result *= Poly.power(Atom.of("exp", unit), exponent_of(c))
        return result

    def log(self, x: Poly) -> Poly:
        self.need(x, ">")
        scale, factors = factor(x)
        if not scale:
            return ZERO  # the goal just listed is false
        flip, positives, core = self.context.split(factors)
        result = ZERO
        for f, q in (*primes(abs(scale)), *positives, (core * (flip if scale > 0 else -flip), 1)):
            if f.atom and f.atom.kind == "exp":
                result += f.atom.args[0] * rational(q)
            elif f != ONE:
                result += Poly.function("log", f) * rational(q)
        return result

    def abs(self, x: Poly) -> Poly:
        for signed in (x, -x):
            if self.context.knows(signed, ">="):
                return signed
        scale, unit = x.primitive
        return Poly.function("abs", unit).scaled(abs(scale))

    def floor(self, x: Poly) -> Poly:
        whole = self._integer_terms(x) + int(x.constant.floor())
        result = Poly.function("floor", x - whole)
        low, high, _, _ = self.context.range(result)
        return whole + (Poly.number(low) if low is not None and low == high else result)

    def _integer_terms(self, x: Poly) -> Poly:
        terms = (Poly({monomial: c}) for monomial, c in x.terms.items() if monomial)
        return Poly.total(filter(self.context.is_integer, terms))

    def gamma(self, x: Poly) -> Poly:
        """By the recurrence, the argument's constant term is brought into (0, 1]."""
        self.require_domain("gamma", x)
        shift = int(x.constant.ceil()) - 1
        start = x - shift
        most = limits.EXPANDED_POWER if start.value is None else 500
        if abs(shift) > most or not self.context.knows(start, ">"):
            lower = 1 < shift <= most and self.context.knows(x - 1, ">")
            if not lower:
                return Poly.function("gamma", x)
            self._note_recurrence(x)
            return self.gamma(x - 1) * (x - 1)
        if shift or start.value == HALF:
            self._note_recurrence(x)
        known = {ONE: ONE, ONE * HALF: PI.raised(Fraction(1, 2))}
        steps = [start + i for i in range(shift)] + [self.power(x + i, -1) for i in range(-shift)]
        return prod(steps, start=known.get(start) or Poly.function("gamma", start))

    def _note_recurrence(self, x: Poly) -> None:
        if not self.context.is_integer(x):  # for integers it is what a factorial means
            self.context.axioms.add(GAMMA)

    def binomial(self, n: Poly, k: Poly) -> Poly:
        knows, is_integer = self.context.knows, self.context.is_integer
        inside = knows(k + 1, ">") and knows(n - k + 1, ">") and knows(n + 1, ">")
        if not inside:
            self.require_domain("binomial", n, k)
            if knows(k, "<") or (is_integer(n) and knows(n, ">=") and knows(n - k, "<")):
                return ZERO
        for count in (k.value, (n - k).value if inside else None):
            if count is not None and count.q == 1 and 0 <= count <= limits.EXPANDED_POWER:
                falling = prod((n - i for i in range(int(count))), start=ONE)
                return falling / factorial(int(count))
        # A summand keeps its binomial, so that the same sum has the same form in every context.
        if is_integer(k) and (self.in_sum or not inside):
            return Poly.function("binomial", n, k)
        return self.gamma(n + 1) * self.power(self.gamma(k + 1) * self.gamma(n - k + 1), -1)

    def sum(self, summand: Summand, low: Poly, high: Poly) -> Poly:
        inner, j = self.inside(low, high)
        if self.context.knows(high - low, "<"):
            return ZERO
        length = (high - low + 1).value
        if length is not None and length <= limits.UNROLLED_TERMS:
            return self._written_out(summand, low, int(length))
        result = ZERO
        for monomial, c in summand(inner, j).terms.items():
            outer = Poly({tuple(pair for pair in monomial if j.text not in pair[0].names): c})
            body = Poly({tuple(pair for pair in monomial if j.text in pair[0].names): fmpq(1)})
            if not self._is_evidently_defined(outer):  # it need not be, where the sum is empty
                outer, body = ONE, outer * body
            if body == ONE:
                result += outer * self.apply("max", ZERO, high - low + 1)
            else:
                name = fresh("i", body.names - j.names)
                body = body.renamed(j.text, name)
                result += outer * Poly.function("sum", body, Poly.variable(name), low, high)
        return result

    def _written_out(self, summand: Summand, low: Poly, length: int) -> Poly:
        if (copies := self.copies) * length > limits.UNROLLED_NESTED_TERMS:
            raise Undecided("nested sums have too many terms to write out")
        self.copies *= length
        try:
            return Poly.total([summand(self, low + i) for i in range(length)])
        finally:
            self.copies = copies

    def inside(self, low: Poly, high: Poly) -> tuple[Normaliser, Poly]:
        self.require_integer(low)
        self.require_integer(high)
        context, j = self.context.over(low, high)
        inner = type(self)(context)
        inner.goals, inner.in_sum, inner.copies = self.goals, True, self.copies
        return inner, j

    def _is_evidently_defined(self, poly: Poly) -> bool:
        trial = Normaliser(self.context)
        trial.admit(poly)
        return not trial.goals


class Trusting(Normaliser):
    """For input that is known to be defined: what it needs for that is assumed, and is no goal."""

    def need(self, poly: Poly, sign: str) -> None:
        if not self.context.knows(poly, sign):
            self.context = self.context.assume(poly, sign)


# The summand at an index, built by the normaliser that is passed in.
Summand = Callable[[Normaliser, Poly], Poly]


def summand_of(atom: Atom, values: Mapping[Atom, Poly]) -> Summand:
    """The summand of a sum, with values put in. Its index is renamed so as to capture nothing."""
    summand, index = atom.args[:2]

    def at(normaliser: Normaliser, position: Poly) -> Poly:
        taken = summand.names.union(normaliser.context.names, *(a.names for a in values))
        name = fresh("j", taken)
        inner = {**values, Atom.named(name): position}
        # The sum may have been empty before its ends moved, and then its summand may be undefined.
        defined = isinstance(normaliser, Trusting)
        return normaliser.rebuild(summand.renamed(index.text, name), inner, defined)

    return at


def _domain_sign(negative: bool, fractional: bool) -> str:
    return ">" if negative and fractional else "!=" if negative else ">="


def _proper_fractions(poly: Poly) -> Poly:
    """Write b/(1-b) as 1/(1-b) - 1, so that equal exponents look alike."""
    for _ in range(limits.UNROLLED_TERMS):
        for monomial, c in poly.terms.items():
            if (rewritten := _divided_once(Poly({monomial: c}))) is not None:
                poly += rewritten - Poly({monomial: c})
                break
        else:
            break
    return poly


def _divided_once(term: Poly) -> Poly | None:
    (monomial,) = term.terms
    for bracket, q in monomial:
        if bracket.kind == "base" and q <= -1 and len(bracket.args[0].terms) > 1:
            *_, (lead, c) = bracket.args[0].terms.items()
            if all(0 < p <= dict(monomial).get(atom, 0) for atom, p in lead):
                # term = cofactor*lead, and c*lead = bracket - rest.
                left = {atom: p - dict(lead).get(atom, 0) for atom, p in monomial}
                cofactor = tuple((atom, exponent_of(p)) for atom, p in left.items() if p)
                raised = tuple((a, p + (a == bracket)) for a, p in cofactor if p + (a == bracket))
                rest, scale = bracket.args[0] - Poly({lead: c}), term.terms[monomial] / c
                return Poly.collect([(raised, scale)]) - Poly({cofactor: scale}) * rest
    return None
