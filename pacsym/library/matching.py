"""Finding the values at which a lemma speaks of a goal's atoms.

Matching works on normal forms, so it sees through the order of terms, the names of variables and
the rewriting that a proof has done so far. A variable that stands in a linear place is solved for:
`log(1 + x)` matches `log(y)` at x = y - 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations
from math import prod
from typing import NamedTuple

from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.normal.factors import factor, is_zero
from pacsym.kernel.normal.normaliser import Normaliser
from pacsym.kernel.normal.poly import ONE, Atom, Exponent, Poly, rational
from pacsym.kernel.proof.certificate import read_poly
from pacsym.library.store import Entry, candidates

Values = dict[str, Poly]
_MOST_MATCHES = 6


class Match(NamedTuple):
    lemma: Entry
    values: Values
    # The goal's atom that the lemma's first trigger matched.
    atom: Atom


def matches(poly: Poly, make: Normaliser) -> Iterator[Match]:
    """Each lemma whose triggers are all among the term's atoms. `make` builds the values."""
    targets = list(dict.fromkeys(atom for monomial in poly.terms for atom, _ in monomial))
    targets = [atom for atom in targets if atom.args and atom.names]
    if not targets:
        return
    matcher = _Matcher(make)
    for lemma in candidates(frozenset().union(*map(functions_in, targets))):
        first, *others = (atom for text in lemma.triggers if (atom := read_poly(text).atom))
        found = (
            Match(lemma, values, atom)
            for atom in targets
            for known in matcher.atom(first, atom, {})
            for values in matcher.among(others, [t for t in targets if t != atom], known)
        )
        with suppress(Rejected, Undecided):
            yield from islice(found, _MOST_MATCHES)


@memoised
def functions_in(atom: Atom) -> frozenset[str]:
    """The atom's function and those inside it, each after the ones around it."""
    inner = (a for arg in atom.args for monomial in arg.terms for a, _ in monomial if a.args)
    # A summand's exponential may be absent: it matches at the rate 0.
    inner = (a for a in inner if (atom.kind, a.kind) != ("sum", "exp"))
    return frozenset([atom.kind, *(f"{atom.kind} {f}" for a in inner for f in functions_in(a))])


class _Matcher:
    """Each method yields the ways to extend `known` so that the pattern becomes the target."""

    def __init__(self, make: Normaliser) -> None:
        self.make = make

    def among(self, patterns: list[Atom], targets: list[Atom], known: Values) -> Iterator[Values]:
        if not patterns:
            yield known
            return
        for target in targets:
            for more in self.atom(patterns[0], target, known):
                yield from self.among(patterns[1:], targets, more)

    def atom(self, pattern: Atom, target: Atom, known: Values) -> Iterator[Values]:
        if pattern.kind != target.kind or len(pattern.args) != len(target.args):
            return
        if pattern.kind != "sum":
            yield from self._each(pattern.args, target.args, known)
            return
        context, index = self.make.context.over(*target.args[2:])
        inner = _Matcher(type(self.make)(context))
        inner.make.in_sum = True
        summand, own = target.args[0].renamed(target.args[1].text, index.text), pattern.args[1].text
        for ends in self._each(pattern.args[2:], target.args[2:], known):
            for found in inner.poly(pattern.args[0], summand, {**ends, own: index}):
                values = {name: value for name, value in found.items() if name != own}
                if not any(index.text in value.names for value in values.values()):
                    yield values

    def _each(
        self, patterns: Sequence[Poly], targets: Sequence[Poly], known: Values
    ) -> Iterator[Values]:
        if not patterns:
            yield known
            return
        for more in self.poly(patterns[0], targets[0], known):
            yield from self._each(patterns[1:], targets[1:], more)

    def poly(self, pattern: Poly, target: Poly, known: Values) -> Iterator[Values]:
        if pattern.atom and pattern.atom.args and target.atom:
            yield from self.atom(pattern.atom, target.atom, known)
            return
        unknown = sorted(pattern.names - known.keys())
        if not unknown:
            if is_zero(self._at(pattern, known) - target):
                yield known
            return
        for guess in self._guesses(pattern, target, unknown, known):
            yield from self.poly(pattern, target, guess)

    def _guesses(
        self, pattern: Poly, target: Poly, unknown: list[str], known: Values
    ) -> Iterator[Values]:
        """Values for at least one more variable: first for those inside a function."""
        powers = (pair for monomial in pattern.terms for pair in monomial)
        inner = next((pair for pair in powers if pair[0].args and pair[0].names - known.keys()), ())
        if inner:
            yield from self._inside(*inner, target, known)
        elif len(unknown) == 1:
            scale, rest = pattern.linear_in(Atom.named(unknown[0]))
            if unknown[0] not in scale.names | rest.names:
                value = _ratio(target - self._at(rest, known), self._at(scale, known))
                yield from [{**known, unknown[0]: value}] if value is not None else ()
        else:
            summands = [Poly({monomial: c}) for monomial, c in target.terms.items()]
            for name, _ in permutations(unknown[:2]):
                yield from ({**known, name: summand} for summand in summands[:4])

    def _inside(self, pattern: Atom, q: Exponent, target: Poly, known: Values) -> Iterator[Values]:
        if pattern.kind == "exp":  # the normal form splits exp(a + 2*b) into exp(a)*exp(b)^2
            exponents = (
                Poly.total(a.args[0] * rational(p) for a, p in monomial if a.kind == "exp")
                for monomial in target.terms
            )
            for exponent in dict.fromkeys(exponents):
                yield from self.poly(pattern.args[0], exponent / rational(q), known)
        else:
            for atom in dict.fromkeys(a for monomial in target.terms for a, _ in monomial):
                yield from self.atom(pattern, atom, known)

    def _at(self, pattern: Poly, known: Values) -> Poly:
        values = {Atom.named(name): known[name] for name in pattern.names}
        return self.make.rebuild(pattern, values) if values else pattern


def _ratio(top: Poly, bottom: Poly) -> Poly | None:
    """top/bottom, if no sum is left in a denominator that was not in one already."""
    if bottom.value is not None:
        return top / bottom.value if bottom.terms else None
    (c, above), (d, below) = factor(top), factor(bottom)
    powers = dict(above)
    for f, q in below:
        powers[f] = powers.get(f, 0) - q
        if powers[f] < 0 and len(f.terms) > 1:
            return None
    return prod((f.raised(q) for f, q in powers.items() if q), start=ONE) * (c / d) if d else None
