"""Facts that go without saying in notes. A proof lists each one that it uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, product

from pacsym.algebra.arithmetic import expand, tidy
from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import names_in, sides
from pacsym.audit.extract.known import Known
from pacsym.audit.extract.task import Structured
from pacsym.audit.judging.lowering import Flattening
from pacsym.kernel.language.terms import App, Num, Relation, Term, Var, app, number, subterms

_MOST_NORMS = 6
_FRACTIONAL = re.compile(r"frac|\d_\w")  # In the name of a subscript that may be below 1.


def customary(setting: Structured) -> list[Known]:
    claim = setting.readings[0]
    return [*_means(claim), *_tangents(setting), *_triangles(claim)]


def _triangles(claim: Relation) -> Iterator[Known]:
    """The triangle inequality, for the norms that the language lacks."""
    leaves = (leaf for leaf, _ in structure.leaves(*sides(claim)))
    norms = list(dict.fromkeys(leaf for leaf in leaves if structure.head(leaf) == "norm_of"))
    for trio in combinations(norms[:_MOST_NORMS], 3) if claim.sign != "==" else ():
        vectors, kinds = zip(*map(structure.arguments, trio), strict=True)
        is_norm = not _FRACTIONAL.search(structure.head(kinds[0]))
        if is_norm and len(set(kinds)) == 1 and _cancel(*vectors):
            for place, norm in enumerate(trio):
                others = app("add", *trio[:place], *trio[place + 1 :])
                yield Known(Relation(norm, "<=", others), None)


def _cancel(first: Term, second: Term, third: Term) -> bool:
    """Whether they add up to 0, with some signs. Products are left whole: they may not commute."""
    flatten = Flattening(names_in(Relation(first, "==", app("add", second, third))))

    def linear(term: Term) -> Term:
        if isinstance(term, App) and term.op in ("add", "sub", "neg"):
            return App(term.op, tuple(map(linear, term.args)))
        return flatten(app("term", term))

    one, two, three = map(linear, (first, second, third))
    sums = (app(b, app(a, one, two), three) for a, b in product(("add", "sub"), repeat=2))
    return any(expand(tidy(total)) == number(0) for total in sums)


def _tangents(setting: Structured) -> Iterator[Known]:
    """A function that the notes call convex lies above its tangents."""
    names, x, y = names_in(setting.readings[0]), Var("some_x"), Var("some_y")
    for name, traits in setting.traits.items():
        slope = f"gradient_{name}"
        for shape, sign in (("convex", ">="), ("concave", "<=")):
            if shape in traits and {name, slope} <= {*names}:
                rise = app("dot", app("call", Var(slope), x), app("sub", y, x))
                tangent = app("add", app("call", Var(name), x), rise)
                relation = Relation(app("call", Var(name), y), sign, tangent)
                yield Known(relation, traits[shape], frozenset((x.name, y.name)))


def _means(claim: Relation) -> Iterator[Known]:
    r"""`\bar x` is the mean of the `x_i`, and `\mu` that of `X`, if nothing else is said."""
    if {"mu", "sigma"} & set(names_in(claim)):
        moments = [
            p
            for s in sides(claim)
            for p in subterms(s)
            if isinstance(p, App) and p.op in ("E", "Var")
        ]
        letters: dict[str, Term] = {"E": Var("mu"), "Var": app("pow", Var("sigma"), number(2))}
        for op, letter in letters.items():
            found = {part for part in moments if part.op == op and structure.head(part.args[0])}
            if len(found) == 1 and any(letter in subterms(side) for side in sides(claim)):
                yield Known(Relation(found.pop(), "==", letter), None)
    barred = [name.removesuffix("_bar") for name in names_in(claim) if name.endswith("_bar")]
    parts = [part for side in sides(claim) for part, _ in structure.occurrences(side) if barred]
    for name in barred:
        for part in parts:
            match part:
                case App("sum", (body, index, Num(low), Var() as count)) if low == 1:
                    if (entry := app("entry", Var(name), index)) in dict(structure.leaves(body)):
                        mean = app("div", app("sum", entry, index, number(1), count), count)
                        yield Known(Relation(Var(f"{name}_bar"), "==", mean), None)
                        break
