"""What is known of a statement's names before its formulas are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar, cast

from pacsym.kernel.language.parser import DECLARATIONS, SHAPES
from pacsym.kernel.language.terms import App, Formula, Term, Var, subterms, variables

AnyLine = TypeVar("AnyLine", bound=Formula | Term)

_NONE: frozenset[str] = frozenset()
_FIELDS = {"random": "random", "event": "events", "vector": "vectors", "finite": "sets"}
_FIELDS |= {"function": "functions", "nonempty": "sets"} | dict.fromkeys(SHAPES, "functions")


class Declared(NamedTuple):
    """Sets of plain names. `a | b` joins two."""

    random: frozenset[str] = _NONE
    events: frozenset[str] = _NONE
    vectors: frozenset[str] = _NONE
    functions: frozenset[str] = _NONE
    # Names whose subscripts are indices.
    families: frozenset[str] = _NONE
    sets: frozenset[str] = _NONE
    # Names that a `let` defines.
    defined: frozenset[str] = _NONE
    # Names that are used as an index, so that `\forall t \ge 1` is about integers.
    counters: frozenset[str] = _NONE
    # Letters that are set in bold or under an arrow.
    bold: frozenset[str] = _NONE
    # Letters that stand before a bracket as a function would, and letters that stand alone.
    applied: frozenset[str] = _NONE
    numbers: frozenset[str] = _NONE
    # The subscripts of expectations and probabilities, as LaTeX.
    laws: frozenset[str] = _NONE
    # Built-in functions that the statement shows to be meant, where their letter has other uses.
    standard: frozenset[str] = _NONE

    def __or__(self, other: Declared) -> Declared:
        return Declared(*map(frozenset.union, self, other))

    @property
    def names(self) -> frozenset[str]:
        """Every name that a declaration or a definition gives."""
        return self.random | self.events | self.vectors | self.functions | self.sets | self.defined

    @staticmethod
    def of(lines: Iterable[Formula | Term]) -> Declared:
        """What these declare, and the families whose entries they use."""
        found: dict[str, set[str]] = {field: set() for field in Declared._fields}
        definitions: list[tuple[str, Term]] = []
        for term in (term for line in lines for term in terms_of(line)):
            for part in subterms(term):
                match part:
                    case App("entry", (Var(name), *indices)):
                        found["families"].add(name)
                        found["counters"].update(variables(*indices))
                    case App("iid", (Var(name), _)) | App("independent", (Var(name),)):
                        found["families"].add(name)
                    case App("let", (Var(name) | App(_, (Var(name), *_)) as head, body)):
                        is_function = isinstance(head, App) and head.op == "call"
                        found["functions" if is_function else "defined"].add(name)
                        definitions.append((name, body))
                    case App("in", (Var(name), App("subsets"))):
                        found["sets"].add(name)
                    case App("Phi" | "erf"):
                        found["standard"].add("Phi")
                    case App(op, args) if op in _FIELDS:
                        found[_FIELDS[op]].update(
                            variables(*args[: 1 if op == "lipschitz" else None])
                        )
        for name, body in definitions * len(definitions):
            if is_vector(body, found["vectors"]):
                found["vectors"].add(name)
            if found["random"] & _outside_moments(body):
                found["random"].add(name)
        return Declared(*map(frozenset, found.values()))

    def declarations(self) -> list[Formula]:
        """The givens that declare the random variables, events, vectors, sets and functions."""
        words = ("random", "event", "vector", "finite", "function")
        listed = ((word, sorted(getattr(self, _FIELDS[word]) - self.defined)) for word in words)
        return [Formula.of(App(word, tuple(map(Var, names)))) for word, names in listed if names]


def terms_of(line: Formula | Term) -> tuple[Term, ...]:
    return line.terms if isinstance(line, Formula) else (line,)


def mapped(line: AnyLine, change: Callable[[Term], Term]) -> AnyLine:
    terms = tuple(map(change, terms_of(line)))
    return cast(AnyLine, Formula(terms, line.signs) if isinstance(line, Formula) else terms[0])


def is_declaration(line: Formula | Term) -> bool:
    first = terms_of(line)[0]
    return isinstance(first, App) and first.op in DECLARATIONS


def is_vector(term: Term, vectors: set[str] | frozenset[str]) -> bool:
    match term:
        case Var(name) | App("entry" | "call", (Var(name), *_)):
            return name in vectors
        case App("add" | "sub" | "mul", args):
            return any(is_vector(arg, vectors) for arg in args)
        case App("neg" | "div" | "group" | "sum" | "if", (first, *_)):
            return is_vector(first, vectors)
    return False


def _outside_moments(term: Term) -> set[str]:
    if isinstance(term, App) and term.op not in ("E", "Var", "Cov", "Pr"):
        return set().union(*map(_outside_moments, term.args))
    return {term.name} if isinstance(term, Var) else set()
