"""The signs that the steps rely on, and the givens that are missing for them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from pacsym.algebra.arithmetic import (
    ONE,
    ZERO,
    add,
    divide,
    factors,
    is_product,
    looks_negative,
    multiply,
    negate,
    power,
    product,
    rational,
    subtract,
    summands,
    tidy,
)
from pacsym.algebra.parts import Stuck, apart, mentions
from pacsym.algebra.polish import polish
from pacsym.algebra.relations import as_formula, excess, is_lower_bound, is_strict, mirror, positive
from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    subterms,
    variables,
)
from pacsym.kernel.numeric import evaluate, numbers
from pacsym.search.arguments import GLANCE
from pacsym.solving.certify.proofs import certify
from pacsym.syntax.plain import to_plain


class Signs:
    """Answers questions of sign under the givens, with the unknown taken to be positive.

    A sign of the parameters that a step needs and that does not follow is put on the `missing`
    list and then assumed, so that one run names every missing given.
    """

    def __init__(self, x: Var, given: Iterable[Formula], integers: tuple[str, ...]) -> None:
        self.x, self.given, self.integers = x, tuple(given), integers
        self.missing: list[Relation] = []
        self._known: dict[tuple[Term, bool], int | None] = {(x, True): 1}
        for formula in self.given:
            for relation in formula.relations:
                if relation.sign not in ("==", "!="):
                    self._learn(relation)

    def about(self, x: Var) -> Signs:
        """The same knowledge and the same list of missing givens, for another unknown."""
        other = Signs(x, self.given, self.integers)
        other.missing = self.missing
        other._known |= self._known
        return other

    def supposing(self, term: Term) -> Signs:
        """The same, for one step that may take the term not to be negative."""
        other = self.about(self.x)
        other._known[term, False] = 1
        return other

    def reset(self) -> None:
        """Forget what the steps assumed about the unknown."""
        self._known = {q: sign for q, sign in self._known.items() if not mentions(q[0], self.x)}
        self._known[self.x, True] = 1

    def of(self, term: Term, strict: bool = True) -> int | None:
        """1 or -1 if the term is known to be above or below 0; if not strict, it may be 0."""
        if not strict and (sign := self._known.get((term, True))):
            return sign
        if (term, strict) not in self._known:
            self._known[term, strict] = self._find(term, strict)
        return self._known[term, strict]

    def decide(self, term: Term) -> int:
        """The sign of a term that a step divides by, assumed if it is not known."""
        if sign := self.of(term):
            return sign
        if not variables(term):
            raise Stuck("a step would divide by 0, or by a term with no value")
        coefficient, found = factors(term)
        if is_product(term):
            sign = 1 if coefficient > 0 else -1
            for base, exponent in found.items():
                whole = rational(exponent)
                if whole is None or whole.denominator != 1:
                    self.require(base)
                elif self.decide(base) < 0 and whole % 2:
                    sign = -sign
        elif isinstance(term, App) and term.op in ("log", "log2"):
            self.require(term.args[0])
            sign = self.decide(self._over_one(tidy(term.args[0])))
        else:
            # In this field, a parameter that is compared with 1 is usually below it.
            letter = add(term, ONE)
            below_one = isinstance(letter, Var) and letter != self.x
            sign = -1 if below_one else 1
            self._assume(negate(term) if below_one else term, strict=True)
        self._known[term, True] = sign
        return sign

    def lean(self, term: Term) -> int:
        """As `decide`, for a step that also holds if the term is 0."""
        return self.of(term, strict=False) or self.decide(term)

    def require(self, term: Term, strict: bool = True) -> Relation:
        """The condition that a term is positive, which is assumed if it is not known."""
        condition = positive(term, strict)
        if self.of(term, strict) == 1:
            return condition
        if not variables(term) and self.of(term, strict=False) is None:
            raise Stuck("a step would need a term that has no value")
        if self.of(term, not strict) == -1 or not variables(term):
            raise Stuck(f"a step needs `{to_plain(term)}` to be positive, and it is not")
        found = factors(term)[1]
        doubtful = [base for base in found if not self.of(base)]
        if found != {term: ONE}:
            for base in doubtful:
                if isinstance(base, Var) or len(doubtful) > 1:
                    self.decide(base)
            self._forget_failures()
        if self.of(term, strict) != 1:
            self._assume(self._core(term), strict)
            self._known[term, strict] = 1
        return condition

    def require_values(self, relation: Relation) -> None:
        """Name the givens without which a piece of the relation would have no value."""
        known = set(variables(relation.left, relation.right))
        for term in reversed([*subterms(relation.left), *subterms(relation.right)]):
            if not isinstance(term, App) or not known.issuperset(variables(term)):
                continue
            if term.op == "div" and variables(term.args[1]):
                scale = apart(tidy(term.args[1]), self.x)[0]
                if not (self.of(scale) or self.follows(Relation(scale, "!=", ZERO))):
                    self.decide(scale)
            elif term.op in ("log", "log2", "sqrt") or _is_real_power(term, self.integers):
                scale, varying = apart(tidy(term.args[0]), self.x)
                is_plain = varying == ONE or list(factors(varying)[1]) == [self.x]
                if variables(scale) and is_plain and self.of(scale, strict=False) != -1:
                    self.require(scale, strict=term.op in ("log", "log2"))

    def still_missing(self) -> list[Relation]:
        """The missing givens, without those that follow from the others."""
        for relation in list(self.missing):
            place = self.missing.index(relation)
            del self.missing[place]
            if not self.follows(relation):
                self.missing.insert(place, relation)
        return self.missing

    def is_open(self, term: Term) -> bool:
        """Whether a sign is unknown although every letter in the term has one."""
        return not self.of(term, strict=False) and all(self.of(Var(n)) for n in variables(term))

    def plainly(self, condition: Relation) -> list[Relation]:
        """The signs of the factors that make a product positive."""
        term = excess(condition)
        if condition.right != ZERO or not is_product(term):
            return [condition] if variables(condition.left, condition.right) else []
        bases = [base for base in factors(term)[1] if variables(base)]
        if looks_negative(term) or any(self._known.get((base, True)) != 1 for base in bases):
            return [positive(self._core(term), is_strict(condition))]
        return [plain for base in bases for plain in self.plainly(positive(base))]

    def condition(self, term: Term) -> Relation:
        return positive(term if self.decide(term) > 0 else negate(term))

    def grant(self, term: Term) -> None:
        """Take note of a term that is positive by the way it was built."""
        self._known[term, True] = 1

    def knows(self, relation: Relation) -> bool:
        """Whether the relation holds for every positive value of the unknown."""
        return self.of(excess(relation), is_strict(relation)) == 1

    def follows(self, relation: Relation, *facts: Relation) -> bool:
        """Whether the relation is proved from the givens and the facts alone."""
        given = (*self.given, *map(as_formula, (*self.missing, *facts)))
        return bool(certify(Statement(as_formula(relation), given, self.integers), GLANCE))

    def _core(self, term: Term) -> Term:
        """A term of the same sign, without the factors whose signs are known."""
        found = factors(term)[1]
        doubtful = [base for base in found if not self.of(base)]
        if len(doubtful) != 1 or rational(found[base := doubtful[0]]) not in (1, -1):
            return term
        if (side := self.of(divide(term, power(base, found[base])))) is None:
            return term
        if isinstance(base, App) and base.op in ("log", "log2") and self.of(base.args[0]) == 1:
            base = self._over_one(base.args[0])
        return base if side > 0 else polish(negate(base))

    def _over_one(self, term: Term) -> Term:
        """A term with the sign of `term - 1`, and with no denominator if that is positive."""
        below = [(b, negate(q)) for b, q in factors(term)[1].items() if looks_negative(q)]
        denominator = product(Fraction(1), below)
        if self.of(denominator) != 1:
            return subtract(term, ONE)
        return subtract(multiply(term, denominator), denominator)

    def _assume(self, term: Term, strict: bool) -> None:
        # A condition on the unknown is no missing given: it ends up beside the threshold.
        if not mentions(term, self.x):
            self.missing.append(positive(term, strict))
        self._forget_failures()
        self._learn(positive(term, strict))
        self._known[term, strict] = 1

    def _forget_failures(self) -> None:
        self._known = {question: sign for question, sign in self._known.items() if sign}

    def _learn(self, relation: Relation) -> None:
        if not is_lower_bound(relation):
            relation = mirror(relation)
        gap, strict = excess(relation), is_strict(relation)
        self._known[gap, strict], self._known[negate(gap), strict] = 1, -1
        if (rational(tidy(relation.right)) or 0) > 0:
            self._known[tidy(relation.left), True] = 1

    def _find(self, term: Term, strict: bool) -> int | None:
        if not variables(term):
            try:
                sign = evaluate.refine(lambda: numbers.sign(evaluate.value(term)))
            except (Undecided, evaluate.Undefined):
                return None
            return sign or (None if strict else 1)
        if is_product(term):
            return self._of_product(term, strict)
        match term:
            case App("lambertw", (point, _)):
                return self.of(point, strict)
            case App("binomial" | "sum", _) if mentions(term, self.x):
                # A binomial changes sign below its lower index, and a search is slow to give up.
                return None
            case App("max", args) if any(self.of(arg, strict) == 1 for arg in args):
                return 1
            case App("add", _):
                signs = {self.of(part, strict=False) for part in summands(term)}
                if signs == {1} and (not strict or any(map(self.of, summands(term)))):
                    return 1
        facts = [positive(self.x)] if mentions(term, self.x) else []
        for sign, relation in ((1, ">"), (-1, "<")):
            if self.follows(Relation(term, relation if strict else relation + "=", ZERO), *facts):
                return sign
        return None

    def _of_product(self, term: Term, strict: bool) -> int | None:
        coefficient, found = factors(term)
        sign = 1 if coefficient > 0 else -1
        for base, exponent in found.items():
            whole = rational(exponent)
            may_vanish = not strict and whole is not None and whole > 0
            if may_vanish and whole is not None and whole % 2 in (0, Fraction(1, 2)):
                continue
            of_base = self.of(base) or (self.of(base, strict=False) if may_vanish else None)
            if of_base is None or (of_base < 0 and (whole is None or whole.denominator != 1)):
                return None
            if of_base < 0 and whole is not None and whole % 2:
                sign = -sign
        return sign


def _is_real_power(term: App, integers: tuple[str, ...]) -> bool:
    if term.op != "pow":
        return False
    value = rational(exponent := tidy(term.args[1]))
    if value is None:
        return not set(variables(exponent)) <= set(integers)
    return value.denominator != 1
