"""Sums, expectations and entries as named quantities: the algebra sees a letter for each.

What is proved of the letters is then proved again of the statement as the user meant it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

from pacsym.algebra.arithmetic import (
    ONE,
    ZERO,
    add,
    expand,
    factors,
    multiply,
    product,
    summands,
    tidy,
)
from pacsym.algebra.letters import Letters
from pacsym.checking.decide import decide, replay_certificate
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    binding,
    has_order,
    is_scalar,
    operands,
    substitute,
    substitute_formula,
    variables,
)
from pacsym.search.hints import Hints
from pacsym.syntax.plain import to_plain
from pacsym.syntax.sorting import checked_signature

if TYPE_CHECKING:
    from pacsym.kernel.language.sorts import Signature

_Item = TypeVar("_Item", Term, Relation, Formula)
_SIGN_EFFORT = 0.1


@dataclass(frozen=True)
class Quantities:
    meanings: tuple[tuple[str, Term], ...] = ()
    # The declarations, and the givens that are no relations between numbers.
    background: tuple[Formula, ...] = ()
    # The user's integers, which may be inside a quantity.
    integers: tuple[str, ...] = ()
    # What the background implies of the letters.
    facts: tuple[Formula, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.meanings or self.background)

    def restore(self, item: _Item) -> _Item:
        values = dict(self.meanings)
        if isinstance(item, Relation):
            return Relation(
                substitute(item.left, values), item.sign, substitute(item.right, values)
            )
        return (
            substitute_formula(item, values)
            if isinstance(item, Formula)
            else substitute(item, values)
        )

    def widened(self, statement: Statement) -> Statement:
        own = (self.restore(formula) for formula in statement.given if formula not in self.facts)
        whole = Statement(
            self.restore(statement.claim), tuple(dict.fromkeys([*self.background, *own]))
        )
        integers = dict.fromkeys([*statement.integers, *self.integers])
        return replace(whole, integers=tuple(x for x in integers if x in whole.variables))

    def with_facts(self, given: tuple[Formula, ...]) -> Quantities:
        """Seek the sign of each quantity, such as that a sum of squares is not negative."""
        facts = []
        for name, meaning in self.meanings:
            tries = [[(">", ZERO), (">=", ZERO)]]
            tries += [[("<=", ONE)]] * (isinstance(meaning, App) and meaning.op == "Pr")
            for group in tries:
                claims = (Formula((Var(name), end), (sign,)) for sign, end in group)
                proved = (
                    c
                    for c in claims
                    if c not in given
                    and decide(self.widened(Statement(c, given)), effort=_SIGN_EFFORT)
                )
                facts += [fact] if (fact := next(proved, None)) else []
        return replace(self, facts=tuple(facts))

    def confirmed(self, statement: Statement, certificate: dict[str, Any]) -> Verdict:
        """The kernel's word on a certificate, and then on what its letters stand for."""
        verdict = replay_certificate(statement, certificate)
        if not self or not verdict or set(statement.variables).isdisjoint(dict(self.meanings)):
            return verdict
        values = {x: self.restore(Var(x)) for x in statement.variables}
        return decide(
            self.widened(statement),
            Hints(applications=((certificate, values),)),
        )


def written_out(statement: Statement) -> Statement:
    """Without its `let` definitions."""
    if is_scalar(statement):
        return statement
    if has_order(statement):
        raise InputError("O, Omega and Theta belong in a claim: use check")
    found = checked_signature(statement)
    parts = [p for g in found.given for p in ([g] if Formula.of(g).signs else operands("and", g))]
    given = [*(Formula((d,), ()) for d in found.declarations), *map(Formula.of, parts)]
    return Statement(Formula.of(found.claim), tuple(given), statement.integers)


def narrowed(
    statement: Statement, unknowns: Collection[Term], sums: bool = False
) -> tuple[Statement, Quantities]:
    """A scalar statement. With `sums`, a plain sum without the unknowns gets a letter too."""
    namer = _Namer(statement, unknowns, sums)
    claim = namer.formula(statement.claim)
    given, background = [], []
    for formula in statement.given:
        if formula.signs and namer.is_about_numbers(formula):
            given.append(namer.formula(formula))
        elif namer.moving.isdisjoint(variables(*formula.terms)):
            background.append(formula)
        else:
            raise InputError(
                f"state the range of an unknown by plain relations, not by {to_plain(formula)!r}"
            )
    narrow = Statement(claim, tuple(given))
    integers = tuple(x for x in statement.integers if x in narrow.variables)
    meanings = tuple(namer.letters.meanings.items())
    quantities = Quantities(meanings, tuple(background), statement.integers)
    return replace(narrow, integers=integers if quantities else statement.integers), quantities


class _Namer:
    def __init__(self, statement: Statement, unknowns: Collection[Term], sums: bool) -> None:
        self.signature: Signature = checked_signature(statement)
        self.unknowns, self.sums = unknowns, sums
        self.moving = {x.name for x in unknowns if isinstance(x, Var)}
        self.letters = Letters(statement.variables)
        for name in self.moving:
            if self.signature.sorts.get(name) or self.signature.arguments.get(name):
                raise InputError(f"{name} is no plain number, so it cannot be the unknown")

    def is_about_numbers(self, formula: Formula) -> bool:
        """A given on a random variable holds at every outcome, so it is background."""
        return all(
            self.signature.sort(term, {}) == "number" and not self.signature.is_random(term)
            for term in formula.terms
        )

    def formula(self, formula: Formula) -> Formula:
        return Formula(tuple(map(self.term, formula.terms)), formula.signs)

    def term(self, term: Term) -> Term:
        if not isinstance(term, App):
            return term
        is_free = self.moving.isdisjoint(variables(term))
        is_sum = term.op == "sum"
        if not is_sum and is_scalar(App(term.op, (ZERO,) * len(term.args))):
            return App(term.op, tuple(map(self.term, term.args)))
        if (
            is_sum
            and is_scalar(term)
            and not (self.sums and is_free and variables(term))
            and term not in self.unknowns
        ):
            return term
        if is_free:
            return self.letters.name(term, "quantity")
        return add(*self._pulled_out(term))

    def _pulled_out(self, term: App) -> Iterator[Term]:
        """Sums, integrals and expectations are linear, so a factor with an unknown can leave."""
        bind = binding(term)
        is_linear = term.op == "E" or (bind is not None and bind.kind in ("sum", "integral"))
        for piece in (
            summands(expand(tidy(bind.body if bind else term.args[0]))) if is_linear else [term]
        ):
            coefficient, found = factors(piece)
            moving = {b: q for b, q in found.items() if self.moving & set(variables(b, q))}
            front = product(coefficient, moving.items())
            inside = product(Fraction(1), [pair for pair in found.items() if pair[0] not in moving])
            rest = bind._replace(body=inside).term if bind else App("E", (inside,))
            is_tied = bind.variable in variables(front) if bind else self.signature.is_random(front)
            if not is_linear or is_tied or self.moving & set(variables(rest)):
                unknown = min(self.moving & set(variables(term)))
                raise InputError(
                    f"{unknown} is inside {to_plain(term)}: bound that first, to bring it out"
                )
            yield multiply(self.term(front), ONE if rest == App("E", (ONE,)) else self.term(rest))
