"""The answer to an inequality or an equation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pacsym.algebra.relations import as_formula
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Relation, Term, connect, variables
from pacsym.runtime.worker import run_limited
from pacsym.solving.argument import bundled
from pacsym.solving.certify.route_proofs import prove_steps
from pacsym.solving.expression import Expression
from pacsym.solving.findings import Findings, piece_formula
from pacsym.solving.report import ANSWERS, Report
from pacsym.solving.sheet import quoted
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure

    from pacsym.derivation import Derivation
    from pacsym.derivation.applying import Offer

_FORMULAS = ("sufficient", "implied", "closed_form")


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    """What `solve` found. The variable stands in `relation` to each threshold.

    It is truthy only when the kernel confirmed an answer, and that is not "no solution".
    """

    _found: Findings
    _symbols: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        found = self._found
        return (
            "implied" in self.proofs
            if found.is_forward
            else bool(self.proofs) and found.pieces != []
        )

    def __repr__(self) -> str:
        return Report(self._found).sheet().text()

    def _repr_markdown_(self) -> str:
        return Report(self._found).sheet().markdown()

    @property
    def relation(self) -> str | None:
        return self._found.relation

    @property
    def closed_form(self) -> sympy.Expr | None:
        """The last crossing, exactly."""
        return self._threshold("closed_form")

    @property
    def sufficient(self) -> sympy.Expr | None:
        """An elementary threshold on the safe side."""
        return self._threshold("sufficient")

    @property
    def implied(self) -> sympy.Expr | None:
        """An elementary bound that the inequality and the givens imply."""
        return self._threshold("implied")

    @property
    def least(self) -> int | None:
        """The least positive integer from which on the inequality holds."""
        return self._found.least

    @property
    def value(self) -> Decimal | None:
        """The exact threshold as a decimal, rounded to the side on which the inequality holds."""
        return self._found.value

    @property
    def roots(self) -> tuple[sympy.Expr, ...] | None:
        """All the roots of an equation within the givens, ascending. None if they are not known."""
        roots = self._found.roots
        return None if roots is None else tuple(self._expression(root).sympy for root in roots)

    @property
    def intervals(self) -> tuple[tuple[sympy.Expr | None, sympy.Expr | None], ...] | None:
        """The ends of each piece of the solution set, None for infinity. None if it is unknown."""
        if self._found.pieces is None or "intervals" not in self.proofs:
            return None
        return tuple((self._sympy(a.term), self._sympy(b.term)) for a, b in self._found.pieces)

    @property
    def missing(self) -> tuple[str, ...]:
        """Givens without which a sign is not known."""
        return tuple(Report(self._found).sheet().plain(quoted(r)) for r in self._found.missing)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self._found.notes
        is_wide = self._found.problem.quantities
        return tuple(map(Report(self._found).sheet().plain, notes) if is_wide else notes)

    @property
    def proofs(self) -> Mapping[str, Verdict]:
        """For each answer that is proved, the verdict on its main claim. `using=` takes them."""
        return {name: self._found.proofs[name] for name in ANSWERS if name in self._found.proofs}

    @property
    def proved(self) -> tuple[str, ...]:
        """The names of the answers that the kernel confirmed."""
        return tuple(self.proofs)

    @property
    def certificate(self) -> dict[str, Any] | None:
        """The proof of the least integer, or else of the main answer, with all its claims."""
        found = self._found
        wanted = (
            ("implied",)
            if found.is_forward
            else ("least", *_FORMULAS, "value", "roots", "intervals")
        )
        name = next((name for name in wanted if name in found.proofs), None)
        if name in found.claims:
            return bundled(found.claims[name])
        return found.proofs[name].certificate if name else None

    def formula(self, name: str | None = None) -> Expression:
        """A formula as text, SymPy, LaTeX and a function: by default the elementary one.

        The names are "sufficient", "implied", "closed_form", "root 1", "low 1", "high 1" and so on.
        """
        terms = self._terms()
        if (key := name or next(iter(terms), "formula")) not in terms:
            known = f"it has {', '.join(terms)}" if terms else self._reasons()
            raise InputError(f"the answer has no {key}: {known}")
        return self._expression(terms[key])

    def plot(self, values: dict[Any, Any] | None = None, /, **named: Any) -> Figure:
        """Draw both sides against the unknown, with the answers marked."""
        from pacsym.solving.plots import plot_terms

        problem, terms = self._found.problem, self._terms()
        relation = problem.inequality
        marks = {
            term: name.replace("closed_form", "exact") for name, term in reversed(terms.items())
        }
        return plot_terms(
            {"left side": relation.left, "right side": relation.right},
            problem.given,
            problem.quantities,
            (values or {}) | named,
            problem.x.name,
            [(name, term) for term, name in reversed(marks.items())],
            None if relation.sign == "==" else relation,
        )

    def derivation(self, exact: bool = False) -> Derivation:
        """The steps to the elementary threshold, or to the exact one, each checked on its own."""
        from pacsym.derivation import Derivation

        found, name = self._found, self._chosen(exact)
        problem = found.problem
        route = found.routes.get(name)
        if route is None:
            return self._set_as_derivation(name)
        if name == "implied" or problem.quantities:
            verdict = found.proofs[name]
            *given, start = verdict.statement.given or (verdict.statement.claim,)
            reason = f"solve for {Report(found).sheet().plain(quoted(problem.x))}"
            return Derivation(start, given, verdict.integers).step(
                "=>", verdict.statement.claim, reason, using=verdict
            )
        needs = (condition for step in route.steps for condition in step.needs)
        on_x = [c for c in needs if problem.x.name in variables(c.left, c.right)]
        given = list(dict.fromkeys(problem.statement(*route.provided, *on_x).given))
        proofs = run_limited(prove_steps, problem, route, timeout=None)
        *lines, last = map(as_formula, [route.start, *(step.relation for step in route.steps)])
        chain = Derivation(last, given, problem.integers)
        for place, (step, line) in enumerate(zip(route.steps[::-1], lines[::-1], strict=True)):
            signs = [c for c in step.needs if c not in on_x]
            chain.step("=>", line, step.reason, condition=signs, using=proofs[place : place + 1])
        return chain

    def as_step(self) -> Offer:
        """What `Derivation.by` adds: the implied bound, the sufficient one, or the only root."""
        from pacsym.derivation.applying import Offer

        found, restore = self._found, self._found.problem.quantities.restore
        x, name = (
            to_plain(restore(found.problem.x)),
            "implied" if found.is_forward else "sufficient",
        )
        if found.roots is not None and len(found.roots) == 1 and "roots" in found.claims:
            line, sign, provided = (
                Relation(found.problem.x, "==", found.roots[0]),
                "<=>",
                found.provided,
            )
            proofs = tuple(each.verdict for each in found.claims["roots"] if each.verdict)
        elif name in found.proofs:
            route, proofs = found.routes[name], (found.proofs[name],)
            line, sign, provided = route.bound, "=>" if found.is_forward else "<==", route.provided
        else:
            raise InputError(
                f"there is no one proved bound or root to go on with: {self._reasons()}"
            )
        given = tuple(as_formula(restore(proviso)) for proviso in provided)
        return Offer(sign, as_formula(restore(line)), f"solve for `{x}`", given, proofs)

    def latex(self, exact: bool = False) -> str:
        """The steps as an `aligned` block, to paste between `\\\\[` and `\\\\]`. Needs amsmath."""
        return Report(self._found).latex(self._chosen(exact))

    def to_json(self) -> dict[str, Any]:
        """The object that `pacsym solve --json` prints. Formulas are in plain syntax."""
        return Report(self._found).json()

    def _set_as_derivation(self, name: str) -> Derivation:
        """From the formula to the pieces in which it puts the unknown."""
        from pacsym.derivation import Derivation

        found, problem = self._found, self._found.problem
        cases = [piece_formula(problem.x, piece, generous=True) for piece in found.pieces or ()]
        if not cases or None in cases:
            raise InputError(f"there are no steps to show: {self._reasons() or 'it has no root'}")
        whole = problem.quantities.widened(problem.statement(*found.provided))
        line = Formula.of(connect("or", *(case.condition for case in cases if case)))
        using = [
            each.verdict for each in found.claims[name] if each.role == "outside" and each.verdict
        ]
        chain = Derivation(whole.claim, whole.given, whole.integers)
        return chain.step("=>", problem.quantities.restore(line), "all its solutions", using=using)

    def _chosen(self, exact: bool) -> str:
        """The answer whose steps to show. A number that a search found has none."""
        found = self._found
        names = (
            ("implied",)
            if found.is_forward
            else ("closed_form",)
            if exact
            else ("sufficient", "closed_form", "implied")
        )
        with_steps = (name for name in names if name in found.routes and found.routes[name].steps)
        sets = (name for name in ("roots", "intervals") if name in found.proofs and not exact)
        if name := next(with_steps, None) or next(sets, None):
            return name
        raise InputError(f"there are no steps to show: {self._reasons()}")

    def _reasons(self) -> str:
        reasons = [*(f"the given {given} is missing" for given in self.missing), *self.notes]
        return "; ".join(reasons).replace("`", "")

    def _terms(self) -> dict[str, Term]:
        found = self._found
        terms = {name: found.routes[name].threshold for name in _FORMULAS if name in found.routes}
        for place, (low, high) in enumerate(found.pieces or (), 1):
            ends = (
                {"root": low.term}
                if found.roots is not None
                else {"low": low.term, "high": high.term}
            )
            terms |= {f"{word} {place}": term for word, term in ends.items() if term is not None}
        return terms

    def _expression(self, term: Term) -> Expression:
        problem = self._found.problem
        return Expression(term, problem.given, problem.quantities, self._symbols)

    def _sympy(self, term: Term | None) -> sympy.Expr | None:
        return None if term is None else self._expression(term).sympy

    def _threshold(self, name: str) -> sympy.Expr | None:
        route = self._found.routes.get(name)
        return self._sympy(route and route.threshold)
