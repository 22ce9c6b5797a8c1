r"""The range and the extent of a `\sum`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, count

from pacsym.kernel.language.terms import App, Num, Term, Var, app, number, variables
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.cursor import Cursor
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra
from pacsym.syntax.latex.tree import walk

BINDERS = (r"\sum", r"\prod", r"\sup", r"\inf", r"\int")


def limits(
    head: Node, scripts: dict[str, Node], read: Callable[[Nodes, int], Term]
) -> tuple[str, Term, Term]:
    r"""The index and the ends of `\sum_{i=a}^b` or `\sum_{a \le i < b}`."""
    for script in scripts.values():
        if script.fault:
            raise NotAlgebra(script.fault, script.at)
    below = scripts["_"].args[0] if "_" in scripts else ()
    parts, marks = grouping.split(below, ["==", "<=", "<"])
    signs = [sign.text for sign in marks]
    if signs == ["=="] and "^" in scripts:
        index, low, high = (read(part, head.at) for part in (*parts, scripts["^"].args[0]))
    elif len(signs) == 2 and "==" not in signs and "^" not in scripts:
        low, index, high = (read(part, head.at) for part in parts)
        low, high = first_above(low, signs[0] == "<"), last_below(high, signs[1] == "<")
    else:
        raise NotAlgebra(r"a sum needs both ends, as in \sum_{i=0}^{d}", head.at)
    if not isinstance(index, Var):
        raise NotAlgebra("the index of a sum must be a name", head.at)
    return index.name, low, high


def first_above(end: Term, strictly: bool) -> Term:
    if strictly and isinstance(end, Num):
        return number(int(end.value) + 1)
    return app("add", _rounded("floor", end), number(1)) if strictly else _rounded("ceil", end)


def last_below(end: Term, strictly: bool) -> Term:
    return app("sub", _rounded("ceil", end), number(1)) if strictly else _rounded("floor", end)


def has_binder(nodes: Nodes) -> bool:
    return any(node.text == r"\sum" for node in walk(nodes))


def takes_next_term(row: Cursor, index: str, choose: grouping.Choose) -> bool:
    """Whether the term after a plus or minus is still under the sum."""
    later = grouping.split(row.nodes[row.position + 1 :], ["+", "-"])[0]
    for place, term in enumerate(later):
        if has_binder(term):
            return bool(place and choose(2))
        if any(node.name == index for node in walk(term)):
            return True
    return bool(choose(2))


def binomials_up_to(top: Term, most: Term) -> Term:
    taken = variables(top, most)
    names = chain("ijk", (f"i_{n}" for n in count()))
    index = Var(next(name for name in names if name not in taken))
    return app("sum", app("binomial", top, index), index, number(0), most)


def _rounded(op: str, end: Term) -> Term:
    return end if _looks_whole(end) else app(op, end)


def _looks_whole(term: Term) -> bool:
    match term:
        case Num(value):
            return value.denominator == 1
        case App("add" | "sub" | "mul" | "neg" | "pow", args):
            return all(map(_looks_whole, args))
    return isinstance(term, Var) or term.op in ("floor", "ceil", "oo", "card")
