"""The normal form: sums of rational multiples of products of atoms with rational exponents.

A Poly is defined at a point when each of its atoms is, those with a negative exponent are not 0,
and those with a fractional exponent are not negative. Every operation here gives a result that is
defined, with the right value, wherever its operands are. None needs to know a sign.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from operator import attrgetter
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from pacsym.kernel import limits
from pacsym.kernel.caching import cached_property, memoised, ratio
from pacsym.kernel.errors import Undecided

Exponent = int | Fraction


class Atom(str):
    """A variable or a function of Polys. It is its own plain text, so equal text is equal value.

    The kinds are `var`, `pi`, `base` (a bracket), `pow` (a symbolic power of a base that may not
    be positive), `sum`, and the functions that the normaliser does not unfold.
    """

    kind: str
    args: tuple[Poly, ...]
    names: frozenset[str]

    @staticmethod
    @memoised
    def named(name: str) -> Atom:
        atom = Atom(name)
        atom.kind, atom.args, atom.names = "var", (), frozenset([name])
        return atom

    @staticmethod
    @memoised
    def of(kind: str, *args: Poly) -> Atom:
        layout = {"pi": "pi", "base": "({})", "pow": "(({})^({}))"}.get(kind)
        texts = [arg.text for arg in args]
        atom = Atom(layout.format(*texts) if layout else f"{kind}({', '.join(texts)})")
        if len(atom) > limits.FORMULA_CHARACTERS:
            raise Undecided("a term is too large")
        atom.kind, atom.args = kind, args
        atom.names = frozenset().union(*(arg.names for arg in args))
        if kind == "sum":
            atom.names = (args[0].names - args[1].names) | args[2].names | args[3].names
        return atom


Monomial = tuple[tuple[Atom, Exponent], ...]
# An atom, whether its exponent is negative, and whether its exponent is fractional.
Part = tuple[Atom, bool, bool]


@memoised
def rational(value: Exponent) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def exponent_of(value: fmpq | Exponent) -> Exponent:
    top, bottom = int(value.numerator), int(value.denominator)
    return top if bottom == 1 else ratio(top, bottom)


def check_length(values: Iterable[fmpq]) -> None:
    """Refuse very long numbers: a few products of them would fill any memory."""
    if max(map(fmpq.height_bits, values), default=0) > limits.EXACT_BITS:
        raise Undecided("a number is too long")


@memoised
def times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    powers = dict(left)
    for atom, q in right:
        if atom not in powers:
            powers[atom] = q
        elif total := powers.pop(atom) + q:
            powers[atom] = exponent_of(total)
    return tuple(sorted(powers.items()))


_TOP, _BOTTOM = attrgetter("p"), attrgetter("q")
_LIVING: WeakValueDictionary[tuple[Monomial | fmpz, ...], Poly] = WeakValueDictionary()


class Poly:
    """An immutable sum of monomials, in a fixed order.

    Equal sums are one object, so they compare at once and share all that is worked out about them.
    """

    terms: dict[Monomial, fmpq]

    def __new__(cls, terms: dict[Monomial, fmpq]) -> Poly:
        if len(terms) > limits.MONOMIALS:
            raise Undecided("a term is too large")
        if len(terms) > 1 or not all(terms.values()):
            terms = {monomial: c for monomial, c in sorted(terms.items()) if c}
        values = terms.values()
        key = (*terms, *map(_TOP, values), *map(_BOTTOM, values))  # a rational's hash is slow
        if (poly := _LIVING.get(key)) is None:
            check_length(values)
            poly = super().__new__(cls)
            poly.terms = terms.copy()
            _LIVING[key] = poly
        return poly

    def __reduce__(self) -> tuple[type[Poly], tuple[dict[Monomial, fmpq]]]:
        return Poly, (self.terms,)

    @staticmethod
    def number(value: fmpq | int) -> Poly:
        return Poly._number(value.numerator, value.denominator)

    @staticmethod
    @memoised
    def _number(top: fmpz | int, bottom: fmpz | int) -> Poly:
        return Poly({(): fmpq(top, bottom)})

    @staticmethod
    @memoised
    def variable(name: str) -> Poly:
        return Poly({((Atom.named(name), 1),): fmpq(1)})

    @staticmethod
    def function(kind: str, *args: Poly) -> Poly:
        return Poly.power(Atom.of(kind, *args), 1)

    @staticmethod
    @memoised
    def power(atom: Atom, q: Exponent) -> Poly:
        check_length([rational(q)])
        return Poly.collect([(((atom, exponent_of(q)),) if q else (), fmpq(1))])

    @staticmethod
    def collect(terms: Iterable[tuple[Monomial, fmpq]]) -> Poly:
        """Add monomials up, multiplying out the whole part of each bracket's exponent."""
        total: dict[Monomial, fmpq] = {}
        for monomial, coefficient in terms:
            for atom, q in monomial:
                if atom.kind == "base" and (whole := _whole_part(atom.args[0], q)):
                    rest = Poly.collect([(times(monomial, ((atom, -whole),)), coefficient)])
                    for product, c in (rest * atom.args[0] ** whole).terms.items():
                        total[product] = total[product] + c if product in total else c
                    break
            else:
                known = total.get(monomial)
                total[monomial] = coefficient if known is None else known + coefficient
        return Poly(total)

    @staticmethod
    def total(summands: Iterable[Poly]) -> Poly:
        return Poly.collect(term for summand in summands for term in summand.terms.items())

    # The same few terms meet again and again, so results are remembered.

    def __add__(self, other: Poly | fmpq | int) -> Poly:
        return self._plus(other if isinstance(other, Poly) else Poly.number(other))

    @memoised
    def _plus(self, other: Poly) -> Poly:
        total = dict(self.terms)
        for monomial, c in other.terms.items():
            total[monomial] = total[monomial] + c if monomial in total else c
        return Poly(total)

    @memoised
    def __neg__(self) -> Poly:
        return Poly({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Poly | fmpq | int) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | fmpq | int) -> Poly:
        if not isinstance(other, Poly):
            return self.scaled(other)
        if self is ONE or other is ONE:
            return other if self is ONE else self
        return self._times(other)

    @memoised
    def _times(self, other: Poly) -> Poly:
        if len(self.terms) * len(other.terms) > 20 * limits.MONOMIALS:
            raise Undecided("a term is too large")
        pairs = other.terms.items()
        return Poly.collect((times(m, n), c * d) for m, c in self.terms.items() for n, d in pairs)

    def scaled(self, scale: fmpq | int) -> Poly:
        return self if scale == 1 else self._scaled(scale.numerator, scale.denominator)

    @memoised
    def _scaled(self, top: fmpz | int, bottom: fmpz | int) -> Poly:
        scale = fmpq(top, bottom)
        return Poly({monomial: c * scale for monomial, c in self.terms.items()})

    def __truediv__(self, number: fmpq | int) -> Poly:
        return self.scaled(1 / fmpq(number))

    @memoised
    def __pow__(self, count: int) -> Poly:
        """The count may be negative only for a number."""
        if (value := self.value) is not None:
            return Poly.number(value**count)
        assert count >= 0
        result = ONE
        for _ in range(count):
            result = result * self
        return result

    @memoised
    def raised(self, q: Exponent) -> Poly:
        """This term as one factor with the exponent q. The caller answers for its domain."""
        return Poly.power(self.atom or Atom.of("base", self), q)

    def __repr__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        """Plain syntax for the same value."""
        summands = []
        for monomial, c in self.terms.items():
            factors = [atom if q == 1 else f"{atom}^({rational(q)})" for atom, q in monomial]
            summands.append("*".join(factors if c == 1 and factors else [str(c), *factors]))
        return " + ".join(summands) or "0"

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(atom.names for monomial in self.terms for atom, _ in monomial))

    @cached_property
    def value(self) -> fmpq | None:
        """The rational number that this is, if it is one."""
        if len(self.terms) > 1:
            return None
        return self.terms.get(()) if self.terms else fmpq(0)

    @cached_property
    def constant(self) -> fmpq:
        return self.terms.get((), fmpq(0))

    @cached_property
    def atom(self) -> Atom | None:
        """The atom that this is, if it is one."""
        if len(self.terms) == 1:
            ((monomial, c),) = self.terms.items()
            if c == 1 and len(monomial) == 1 and monomial[0][1] == 1:
                return monomial[0][0]
        return None

    @cached_property
    def parts(self) -> dict[Part, None]:
        """All that must be defined for this to be, innermost first. Sums are not opened."""
        found: dict[Part, None] = {}
        for monomial in self.terms:
            for atom, q in monomial:
                for arg in atom.args if atom.kind != "sum" else ():
                    found.update(arg.parts)
                found[atom, q < 0, q.denominator != 1] = None
        return found

    @cached_property
    def primitive(self) -> tuple[fmpq, Poly]:
        """A scale, and this divided by it: coprime integer coefficients, the last one positive."""
        top, bottom, last = fmpz(0), fmpz(1), fmpq(1)
        for last in self.terms.values():
            top, bottom = top.gcd(last.p), bottom.lcm(last.q)
        scale = fmpq(top or 1, bottom if last > 0 else -bottom)
        return scale, self if scale == 1 else self / scale

    @cached_property
    def shape(self) -> tuple[fmpq, Poly]:
        """`primitive` without the constant term."""
        return (self - self.constant if () in self.terms else self).primitive

    @cached_property
    def is_integral(self) -> bool:
        """Whether it is a polynomial in its atoms, with integer coefficients."""
        powers = (q for monomial in self.terms for _, q in monomial)
        whole = all(c.q == 1 for c in self.terms.values())
        return whole and all(q.denominator == 1 and q >= 0 for q in powers)

    @cached_property
    def is_linear(self) -> bool:
        return all(len(m) == 1 and m[0][0].kind == "var" and m[0][1] == 1 for m in self.terms if m)

    @memoised
    def linear_in(self, atom: Atom) -> tuple[Poly, Poly]:
        """(a, b) with self = a*atom + b. Other powers of the atom stay in b."""
        a, b = {}, {}
        for monomial, c in self.terms.items():
            if (atom, 1) in monomial:
                a[tuple(pair for pair in monomial if pair[0] != atom)] = c
            else:
                b[monomial] = c
        return Poly(a), Poly(b)

    @memoised
    def renamed(self, old: str, new: str) -> Poly:
        """Rename a free variable. Sums that bind the new name get another index first."""

        def rename(atom: Atom) -> Atom:
            if old not in atom.names:
                return atom
            if atom.kind == "var":
                return Atom.named(new)
            if atom.kind != "sum":
                return Atom.of(atom.kind, *(arg.renamed(old, new) for arg in atom.args))
            summand, index, low, high = atom.args
            name = fresh("i", summand.names - index.names | {old, new})
            summand = summand.renamed(index.text, name).renamed(old, new)
            ends = low.renamed(old, new), high.renamed(old, new)
            return Atom.of("sum", summand, Poly.variable(name), *ends)

        assert new == old or new not in self.names
        # Two sums that differ only in their index may become one atom, so multiply the factors.
        return Poly.collect(
            (reduce(times, (((rename(atom), q),) for atom, q in monomial), ()), c)
            for monomial, c in self.terms.items()
        )


def _whole_part(base: Poly, q: Exponent) -> int:
    whole = q.numerator // q.denominator
    if (value := base.value) is not None:
        small = value.height_bits() * abs(whole) <= limits.EXACT_BITS // 8
        return whole if small and value else 0
    return whole if 1 <= q <= limits.EXPANDED_POWER else 0


def fresh(stem: str, taken: frozenset[str]) -> str:
    name, count = stem, 0
    while name in taken:
        name = f"{stem}{(count := count + 1)}"
    return name


ZERO, ONE, PI = Poly.number(0), Poly.number(1), Poly.function("pi")
