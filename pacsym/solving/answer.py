"""What the results of `minimize`, `maximize` and `rate` have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pacsym.algebra.relations import mirror
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Term, Var
from pacsym.solving.argument import Checked, all_hold, bundled
from pacsym.solving.expression import Expression
from pacsym.solving.question import Question
from pacsym.solving.sheet import Line, Sheet, claim_lines, quoted
from pacsym.syntax.plain import to_plain

if TYPE_CHECKING:
    import sympy

    from pacsym.derivation import Derivation


@dataclass(frozen=True, repr=False, eq=False)
class Answer(ABC):
    """It is truthy only when the kernel confirmed all of it."""

    _question: Question
    _checked: tuple[Checked, ...]
    _notes: tuple[str, ...]
    _symbols: dict[str, Any]

    def __bool__(self) -> bool:
        return self.proved

    def __repr__(self) -> str:
        return self._sheet().text()

    def _repr_markdown_(self) -> str:
        return self._sheet().markdown()

    @property
    def proved(self) -> bool:
        return all_hold(self._checked)

    @property
    def proofs(self) -> tuple[Verdict, ...]:
        """A verdict for each claim that the answer makes. `using=` takes them as lemmas."""
        return tuple(each.verdict for each in self._checked)

    @property
    def certificate(self) -> dict[str, Any] | None:
        """The proof of the main claim, with those of the others inside it."""
        return bundled(self._checked)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(self._sheet().plain, self._notes))

    def formula(self, name: object = None) -> Expression:
        """The main formula, or the one of that name, as text, SymPy, LaTeX and a function."""
        terms = {key: term for key, term in self._terms().items() if term is not None}
        if (key := next(iter(self._terms())) if name is None else str(name)) not in terms:
            known = f"it has {', '.join(terms)}" if terms else "; ".join(self.notes)
            raise InputError(f"the answer has no {key}: {known}")
        return self._expression(terms[key])

    def latex(self) -> str:
        """The steps as an `aligned` block, to paste between `\\\\[` and `\\\\]`. Needs amsmath."""
        if not (steps := self._steps()):
            raise InputError(f"there are no steps to show: {'; '.join(self.notes)}")
        return self._sheet().latex(steps)

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints. Formulas are in plain syntax."""
        question, sheet = self._question, self._sheet()
        return self._fields() | {
            "proved": self.proved,
            "notes": list(self.notes),
            "term": self._plain(question.term),
            "given": [to_plain(formula) for formula in self._given],
            "integers": list(dict.fromkeys([*question.quantities.integers, *question.integers])),
            "provisos": sorted({p for v in self.proofs for p in v.to_json().get("provisos", ())}),
            "steps": [
                {"claim": sheet.plain(quoted(formula)), "reason": sheet.plain(reason)}
                for _, formula, reason in self._steps()
            ],
        }

    @abstractmethod
    def _terms(self) -> Mapping[str, Term | None]:
        """Each formula by name, the main one first."""

    @abstractmethod
    def _fields(self) -> dict[str, Any]: ...

    @abstractmethod
    def _heading(self) -> tuple[str, str]:
        """The verb, and the words between it and the term."""

    @abstractmethod
    def _rows(self) -> list[tuple[str, str]]: ...

    @property
    def _given(self) -> list[Formula]:
        quantities = self._question.quantities
        return [*quantities.background, *map(quantities.restore, self._question.given)]

    @property
    def _standing(self) -> str:
        provisos = sorted({p for v in self.proofs for p in v.to_json().get("provisos", ())})
        if not self.proved:
            return "  [not proved]"
        return f"  [proved, given that {' and '.join(provisos)}]" if provisos else "  [proved]"

    def _steps(self) -> list[Line]:
        question = self._question
        return list(claim_lines(self._checked, (*question.given, *question.quantities.facts)))

    def _sheet(self) -> Sheet:
        question, (verb, words) = self._question, self._heading()
        rows = [
            ("given", quoted(*question.given)),
            ("integers", quoted(*map(Var, question.integers))),
        ]
        rows += [*self._rows(), *(("note", note) for note in self._notes)]
        term = quoted(question.term)
        headings = f"{verb}{words}: {term}", f"**{verb.capitalize()}** {term}{words}"
        return Sheet(*headings, rows, [("steps", self._steps())], question.quantities)

    def _expression(self, term: Term) -> Expression:
        return Expression(term, self._question.given, self._question.quantities, self._symbols)

    def _sympy(self, term: Term | None) -> sympy.Expr | None:
        return None if term is None else self._expression(term).sympy

    def _plain(self, term: Term | None) -> str | None:
        return None if term is None else repr(self._expression(term))

    def _proof_of(self, role: str) -> Verdict:
        found = [each.verdict for each in self._checked if each.role == role]
        if not (found and self.proved):
            raise InputError(f"there is no proved step to show: {'; '.join(self.notes)}")
        return found[0]

    def _chain(self, role: str, start: Term, reason: str) -> Derivation:
        """A derivation of one step, from a side of the claim that has this role to the other."""
        from pacsym.derivation import Derivation

        statement = (verdict := self._proof_of(role)).statement
        [relation] = statement.claim.relations
        if relation.left != self._question.quantities.restore(start):
            relation = mirror(relation)
        chain = Derivation(relation.left, statement.given, statement.integers)
        return chain.step(relation.sign, relation.right, reason, using=verdict)
