"""From a document's terms to a statement that the kernel can be asked.

A part that the language lacks becomes an unknown quantity, the same wherever it recurs, with the
part's own indices. What is proved of the unknown holds of the part.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from pacsym.audit.extract import structure
from pacsym.audit.judging.samples import is_index
from pacsym.audit.judging.shapes import Misfit, Shapes
from pacsym.kernel.language.terms import (
    CONSTANTS,
    FUNCTIONS,
    OPERATORS,
    SIGNS,
    App,
    Bind,
    Term,
    Var,
    app,
    binding,
    is_scalar,
    number,
    substitute,
    variables,
)
from pacsym.syntax.plain import to_plain

NUMBER, VECTOR, EVENT = "number", "vector", "event"
# For each bound variable, whether it is an integer, a real or a member of a set.
_Bound = Mapping[str, str]

_RESERVED = re.compile("E|Var|Cov|Pr|O|Omega|Theta|ind|card|dot|norm|sup|set|all|any|prod|integral")
_KEYWORDS = re.compile("in|for|if|and|or|not|given|inf|infinity|oo|Reals|epsilon|ln|let|e|pi")
_LINEAR = ("add", "sub", "neg", "sum")
_HOLES = ("i", "j", "k", "l")


@dataclass
class Lowering:
    shapes: Shapes
    whole: frozenset[str]
    random: frozenset[str]
    # The names of each sort, and the part for which each unknown stands.
    declared: dict[str, dict[str, None]] = field(default_factory=dict)
    unknowns: dict[Term, str] = field(default_factory=dict)
    _names: dict[tuple[object, ...], str] = field(default_factory=dict)

    def declarations(self, *terms: Term) -> Iterator[Term]:
        used = set(variables(*terms))
        for word, names in self.declared.items():
            if listed := [Var(name) for name in names if name in used]:
                yield App(word, tuple(listed))

    def name(self, name: str, *signature: object) -> str:
        """One name for each use of a letter, since `x` and `x[i]` are two things."""
        key = (name, *signature)
        if key not in self._names:
            new = re.sub(r"\W", "", name, flags=re.ASCII) or "unknown"
            is_special = new in FUNCTIONS or _RESERVED.fullmatch(new)
            new += "_" * bool((is_special and signature[-1] != ()) or _KEYWORDS.fullmatch(new))
            while new in self._names.values():
                new += "_"
            self._names[key] = new
        return self._names[key]

    def is_unary(self, name: str) -> bool:
        return self._names.get((name, "function", (False,))) == name

    def is_random(self, term: Term, bound: _Bound) -> bool:
        if isinstance(term, App) and term.op in ("E", "Var", "Cov", "Pr"):
            return False
        inner = {**bound, bind.variable: ""} if (bind := binding(term)) else bound
        if structure.head(term) in self.random - bound.keys():
            return True
        return any(self.is_random(part, inner) for part in structure.arguments(term))

    def condition(self, term: Term, bound: _Bound) -> Term:
        match term:
            case App(sign, args) if sign in SIGNS:
                is_vector = any(map(self.shapes.is_vector, args))
                if is_vector and self.is_random(term, bound):
                    return App(sign, tuple(self.unknown(arg, NUMBER, bound) for arg in args))
                if not is_vector or sign in ("==", "!="):
                    sort = VECTOR if is_vector else NUMBER
                    return App(sign, tuple(self.lower(arg, sort, bound) for arg in args))
            case App("and" | "or" | "not" as op, args):
                return App(op, tuple(self.condition(arg, bound) for arg in args))
            case App("all" | "any") if lowered := self.binder(term, EVENT, bound):
                return lowered
        return self.leaf(term, EVENT, bound)

    def lower(self, term: Term, sort: str = NUMBER, bound: _Bound | None = None) -> Term:
        bound = bound or {}
        if sort == EVENT:
            return self.condition(term, bound)
        if structure.head(term):
            return self.leaf(term, sort, bound)
        if not isinstance(term, App):
            return term if sort == NUMBER or term == number(0) else self.unknown(term, sort, bound)
        found = (
            self.binder(term, sort, bound) if binding(term) else self.compound(term, sort, bound)
        )
        return found or self.unknown(term, sort, bound)

    def compound(self, term: App, sort: str, bound: _Bound) -> Term | None:
        vectors = list(map(self.shapes.is_vector, term.args))
        sorts: list[str] | None = None
        if sort == VECTOR and term.op in _LINEAR:
            sorts = [VECTOR] * len(vectors)
        elif sort == VECTOR and term.op in ("mul", "div") and sum(vectors) == 1:
            is_scaled = term.op == "mul" or vectors[0]
            sorts = (
                [VECTOR if is_vector else NUMBER for is_vector in vectors] if is_scaled else None
            )
        elif sort == NUMBER and term.op in ("dot", "norm"):
            # The language has no random vectors.
            sorts = None if self.is_random(term, bound) else [VECTOR] * len(vectors)
        elif sort == NUMBER and term.op in ("Pr", "ind"):
            sorts = [EVENT] * len(vectors)
        elif sort == NUMBER and not any(vectors):
            is_known = term.op in (*FUNCTIONS, *OPERATORS, *CONSTANTS, "E", "Var", "Cov")
            sorts = [NUMBER] * len(vectors) if is_known else None
        if sorts is None:
            return None
        return App(term.op, tuple(map(self.lower, term.args, sorts, [bound] * len(sorts))))

    def binder(self, term: Term, sort: str, bound: _Bound) -> Term | None:
        bind = binding(term)
        if bind is None or bind.kind == "set" or (sort == VECTOR and bind.kind != "sum"):
            return None
        domain, kind = bind.domain, bind.kind
        if self.is_random(domain, bound):
            return None
        if isinstance(domain, App) and domain.op in ("range", "interval", "Reals"):
            is_endless = domain.op != "range" or structure.has(domain, "oo")
            kind = "sup" if kind == "maximum" and is_endless else kind
            if kind == "minimum" and is_endless:
                return None
            element = "whole" if domain.op == "range" and kind != "integral" else "real"
            ends = (
                e if structure.has(e, "oo") else self.lower(e, NUMBER, bound) for e in domain.args
            )
            domain = App(domain.op, tuple(ends))
        elif bound.keys().isdisjoint(variables(domain)):
            element, domain = "member", Var(self.name(structure.head(domain) or "set", domain, ()))
            is_attained = kind in ("maximum", "minimum", "sup")
            self.declared.setdefault("nonempty" if is_attained else "finite", {})[domain.name] = (
                None
            )
            kind = "maximum" if kind == "sup" else kind
        else:
            return None
        inner = {**bound, bind.variable: element}
        test = bind.filter and self.condition(bind.filter, inner)
        variable = self.name(bind.variable, NUMBER, ())
        return Bind(kind, variable, domain, test, self.lower(bind.body, sort, inner)).term

    def index_sort(self, term: Term, bound: _Bound) -> str | None:
        if isinstance(term, Var) and bound.get(term.name) == "member":
            return "member"
        whole = {*self.whole - bound.keys(), *(n for n, kind in bound.items() if kind == "whole")}
        return "whole" if is_index(term) and whole.issuperset(variables(term)) else None

    def index(self, term: Term, bound: _Bound) -> Term:
        return substitute(term, {n: Var(self.name(n, NUMBER, ())) for n in variables(term)})

    def leaf(self, term: Term, sort: str, bound: _Bound) -> Term:
        name, args = structure.head(term), structure.arguments(term)
        if isinstance(term, Var) and name in bound:
            if bound[name] == "member" or sort != NUMBER:
                return self.unknown(term, sort, bound)
            return self.index(term, bound)
        is_random = name in self.random or sort == EVENT
        sorts = tuple(self.index_sort(arg, bound) for arg in args)
        is_call = isinstance(term, App) and term.op == "call"
        if name and all(sorts) and not (is_call and sort == NUMBER and not is_random):
            new = self.declare(self.name(name, sort, sorts), sort, is_random)
            return app("entry", new, *(self.index(arg, bound) for arg in args)) if args else new
        is_plain = not any(self.shapes.is_vector(a) or structure.has(a, "transpose") for a in args)
        if name and sort == NUMBER and is_plain and not is_random and "_of" not in name:
            members = tuple(found == "member" for found in sorts)
            function = self.name(name, "function", members)
            self.declared.setdefault("function", {})[function] = None
            lowered = (
                self.index(arg, bound) if is_member else self.lower(arg, NUMBER, bound)
                for arg, is_member in zip(args, members, strict=True)
            )
            return app("call", Var(function), *lowered)
        return self.unknown(term, sort, bound)

    def declare(self, name: str, sort: str, is_random: bool) -> Var:
        if sort == VECTOR and is_random:
            raise Misfit
        if word := sort if sort != NUMBER else "random" if is_random else "":
            self.declared.setdefault(word, {})[name] = None
        return Var(name)

    def unknown(self, term: Term, sort: str, bound: _Bound) -> Term:
        indices: list[Term] = []

        def hollowed(part: Term, is_argument: bool, inner: frozenset[str]) -> Term:
            is_free = inner.isdisjoint(variables(part))
            is_bound = isinstance(part, Var) and part.name in bound
            if is_free and (is_bound or (is_argument and self.index_sort(part, bound))):
                indices.append(part)
                return Var(f"#{len(indices)}")
            inner |= {bind.variable} if (bind := binding(part)) else set()
            is_entry = isinstance(part, App) and part.op == "entry"
            return structure.with_arguments(part, lambda arg: hollowed(arg, is_entry, inner))

        shell = canonical(hollowed(term, False, frozenset()))
        sorts = tuple(self.index_sort(index, bound) for index in indices)
        words = [structure.head(leaf) for leaf, _ in structure.leaves(shell)]
        words = [word for word in dict.fromkeys(words) if word[0] != "#"]
        kind = structure.head(term) if isinstance(term, App) else "value"
        kind = kind or (term.op if isinstance(term, App) else "")
        stem = (
            kind
            if "_of_" in kind
            else "_".join([kind.removesuffix("_of"), "of", *(w for w in words if w != kind)])[
                :28
            ].rstrip("_")
        )
        name = self.name(stem, shell, sort, sorts)
        self.unknowns[shell] = name
        is_random = self.is_random(term, bound)
        if not all(sorts):
            if sort != NUMBER or is_random:
                raise Misfit
            self.declared.setdefault("function", {})[name] = None
            return app("call", Var(name), *(self.index(index, bound) for index in indices))
        new = self.declare(name, sort, is_random)
        return app("entry", new, *(self.index(i, bound) for i in indices)) if indices else new


def canonical(term: Term, depth: int = 0) -> Term:
    """With its bound variables named by their depth, so that like terms are equal."""
    if (bind := binding(term)) and isinstance(term, App):
        new = Var(f"#bound{depth}")
        body = canonical(substitute(term.args[0], {bind.variable: new}), depth + 1)
        return app(term.op, body, new, *(canonical(end, depth) for end in term.args[2:]))
    return structure.with_arguments(term, lambda part: canonical(part, depth))


def as_written(shell: Term) -> Term:
    """An unknown's part, with letters for its indices, and calls for what has no notation."""
    free = [name for name in (*_HOLES, *"pqrsuv") if name not in variables(shell)]
    holes = [name for name in variables(shell) if name[0] == "#"]

    def plain(term: Term, depth: int) -> Term:
        if (bind := binding(term)) and isinstance(term, App):
            is_own = bind.variable[0] != "#"
            new = Var(bind.variable if is_own else free[(len(holes) + depth) % len(free)])
            term = app(term.op, substitute(term.args[0], {bind.variable: new}), new, *term.args[2:])
            term = (
                app("call", Var("over"), term.args[0], *term.args[1:])
                if bind.kind == "set"
                else term
            )
        term = structure.with_arguments(term, lambda part: plain(part, depth + bool(bind)))
        is_own = isinstance(term, App) and term.op in (
            *structure.FUNCTIONALS,
            *structure.QUALIFIED,
            *structure.ORDERS,
            "transpose",
            "derivative",
        )
        return app("call", Var(term.op), *term.args) if isinstance(term, App) and is_own else term

    return plain(substitute(shell, dict(zip(holes, map(Var, free * 9), strict=False))), 0)


class Flattening:
    """Each part that is not scalar as one variable. That can prove a claim, but not refute it."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self.names: dict[Term, str] = {}
        self.parts: dict[str, Term] = {}

    def __call__(self, term: Term) -> Term:
        if is_scalar(term):
            return term
        if isinstance(term, App) and term.op in (*FUNCTIONS, *OPERATORS) and not binding(term):
            return App(term.op, tuple(map(self, term.args)))
        if (key := canonical(term)) not in self.names:
            kind = structure.head(term) or (term.op if isinstance(term, App) else "")
            rest = [name for name in variables(term) if name != kind]
            name = "_".join([kind, "of", *rest])[:28].rstrip("_")
            if isinstance(term, App) and term.op == "entry" and not rest:
                rest = [re.sub(r"\W", "", to_plain(index)) for index in term.args[1:]]
                name = "_".join([kind, *rest])
            name += f"_{len(self.names)}" if name in {*self.parts, *self.taken} or not rest else ""
            self.names[key], self.parts[name] = name, term
        return Var(self.names[key])
