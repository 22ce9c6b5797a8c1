"""The rules about independence.

`independent(f, g, ...)` says that the random variables f(i, ..., .), g(j, ..., .), ..., at all
integer indices, are mutually independent. A term that meets the outcome only in some of these is
a measurable function of them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.meaning import alike, arity, for_all_indices
from pacsym.kernel.logic.nodes import OUTCOMES, TRUE, Node, conjunction, over, zero
from pacsym.kernel.logic.rules import Implication, absolutely, ensure, rule, same_sums

_Symbol = tuple[str, str, int]
_Test = Callable[[_Symbol, Sequence[Node]], Node]
# No certificate can write these names.
_FIRST, _SECOND = nodes.symbol("#first"), nodes.symbol("#second")


def _symbol(node: Node) -> _Symbol:
    return node.op, node.label, len(node.args)


def _sources(fact: Node) -> list[_Symbol]:
    """The symbols that a fact makes independent. It must name them as they are."""
    ensure(fact.op == "independent", "this says nothing about independence")
    found = []
    for family in fact.args:
        args = [nodes.symbol(f"#argument{k}") for k in range(arity(family))]
        entry = family(*args)
        entry = entry.args[0] if entry.op == "ind" else entry
        is_plain = entry.op == ("holds" if family(*args).op == "ind" else "at")
        ensure(is_plain and list(entry.args) == args, "only plain names can be the source")
        found.append(_symbol(entry))
    return found


def each_read(term: Node, outcome: Node, sources: Sequence[_Symbol], test: _Test) -> Node:
    """The test holds of each entry through which the term meets the outcome."""
    if outcome.label not in term.names:
        return TRUE
    ensure(term is not outcome, "the term depends on more than the independent entries")
    if term.args[-1] is outcome and _symbol(term) in sources:
        indices = term.args[:-1]
        ensure(not any(map(_is_random, indices)), "an index depends on the outcome")
        return conjunction([*map(nodes.integer, indices), test(_symbol(term), indices)])
    if term.args[-1].op != "lam":
        return conjunction(each_read(arg, outcome, sources, test) for arg in term.args)
    ensure(term.op != "independent", "independence is no event")
    domain, body = term.args
    wider = domain.args[0] if domain.op == "set" and _is_random(domain) else domain
    wider = nodes.REALS if _is_random(wider) else wider
    inside = over("all", wider, lambda x: each_read(body(x), outcome, sources, test))
    return inside & each_read(domain, outcome, sources, test)


def _is_random(node: Node) -> bool:
    return _FIRST.label in node.names or _SECOND.label in node.names


def _apart(first: Node, second: Node, sources: Sequence[_Symbol]) -> Node:
    """No entry is read both by the first term at one outcome and by the second at the other."""

    def unread(name: _Symbol, indices: Sequence[Node]) -> Node:
        def differs(other: _Symbol, others: Sequence[Node]) -> Node:
            return ~_equal(indices, others) if other == name else TRUE

        return each_read(second, _SECOND, sources, differs)

    alone = each_read(second, _SECOND, sources, lambda *_: TRUE)
    return each_read(first, _FIRST, sources, unread) & alone


def _equal(first: Sequence[Node], second: Sequence[Node]) -> Node:
    return conjunction(zero(i - j) for i, j in zip(first, second, strict=True))


@rule
def grouping(fact: Node, families: Sequence[Node]) -> Implication:
    """Functions of disjoint groups of independent variables are independent."""
    sources, premises = _sources(fact), [fact]
    for (k, f), (j, g) in combinations_with_replacement(enumerate(families), 2):

        def apart(*indices: Node, f: Node = f, g: Node = g, is_one: bool = k == j) -> Node:
            own, other = indices[: arity(f) - 1], indices[arity(f) - 1 :]
            first, second = f(*own, _FIRST), g(*other, _SECOND)
            nodes.expect(nodes.NUMBER, first, second)
            alone = each_read(first, _FIRST, sources, lambda *_: TRUE)
            disjoint = _apart(first, second, sources)
            return alone & (_equal(own, other) | disjoint if is_one else disjoint)

        premises.append(for_all_indices(arity(f) + arity(g) - 2, apart))
    return conjunction(premises), nodes.make("independent", "", families)


@rule
def decouple(fact: Node, f: Node) -> Implication:
    """Two independent groups have the joint law that they have at two separate outcomes."""
    separate = f(_FIRST, _SECOND)
    together = nodes.lam(lambda w: f(w, w))
    twice = over("sum", OUTCOMES, lambda w: over("sum", OUTCOMES, f(w)))
    premise = fact & _apart(separate, separate, _sources(fact)) & absolutely(OUTCOMES, OUTCOMES, f)
    exists = over("integrable", OUTCOMES, together)
    return premise, exists & zero(over("sum", OUTCOMES, together) - twice)


@rule
def same_law(name: str, f: Node, first: Node, second: Node) -> Implication:
    """Independent entries with the same laws have the same joint law.

    `f` is a function of the outcome, which it meets only in the entries of the family `name`.
    """
    count, term = arity(first) - 1, f(_FIRST)
    ensure(count == arity(second) - 1 >= 0, "the two families have different indices")
    ensure(not first.wild and not second.wild, "a family may not be measurable")
    uses = [part for part in nodes.subnodes(term) if part.label == name and part.op == "at"]
    ensure(all(use.args[-1:] == (_FIRST,) for use in uses), "an entry is read at another outcome")
    reads = each_read(term, _FIRST, [("at", name, count + 1)], lambda *_: TRUE)
    laws = for_all_indices(count, lambda *indices: alike(first(*indices), second(*indices)))
    apart = [nodes.make("independent", "", [family]) for family in (first, second) if count]
    one, other = (nodes.replace(f, {name: family}) for family in (first, second))
    return conjunction([reads, laws, *apart]), same_sums(OUTCOMES, one, OUTCOMES, other)
