"""Algebra on means is simpler in variances and covariances than in the raw moments."""

from __future__ import annotations

from collections.abc import Sequence

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import OUTCOMES, Node
from pacsym.search.logic.shapes import outer_parts, size, swapped, unknowns


def centred(claims: Sequence[Node]) -> tuple[Sequence[Node], dict[Node, Node]]:
    """The claims with a symbol for each covariance, if that shortens them, and its value."""
    atoms = dict.fromkeys(atom for claim in claims for atom in unknowns(claim))
    forth: dict[Node, Node] = {}
    back: dict[Node, Node] = {}
    for atom in atoms:
        factors = atom.args[1].args[0].factors if atom.args[:1] == (OUTCOMES,) else ()
        if len(factors) == 2:
            means = [nodes.binder("sum", OUTCOMES, nodes.make("lam", "", [f])) for f in factors]
            if all(mean in atoms for mean in means):
                symbol = nodes.symbol(f"covariance'{len(back)}")
                forth[atom], back[symbol] = symbol + means[0] * means[1], atom - means[0] * means[1]
    # Only under a root or a division does the scalar prover fail to see through the difference.
    if not forth or not any(part.op in ("sqrt", "inv") for part in outer_parts(claims[0])):
        return claims, {}
    new = [swapped(claim, forth) for claim in claims]
    return (new, back) if size(new[0]) < size(claims[0]) else (claims, {})
