"""Prove a claim about one variable with a letter for each long coefficient, and then cite that."""

from __future__ import annotations

from pacsym.algebra.arithmetic import ZERO
from pacsym.algebra.letters import Letters
from pacsym.algebra.parts import mentions
from pacsym.kernel.language.terms import App, Relation, Term, Var, variables
from pacsym.search.arguments import LOOK
from pacsym.search.setting import Proof, Setting


def in_general(claim: Relation, x: Var, setting: Setting, effort: float = LOOK) -> Proof | None:
    """Functions of the parameters become letters, of which only their signs are known."""
    relations = [claim, *setting.relations]
    pieces = _fixed_functions(claim.left, x)
    if not pieces:
        return None
    letters = Letters((x.name, *setting.names))
    for piece in pieces:
        letters.name(piece, "c")
    claim_, *given = map(letters.hide_in, relations)
    for piece, letter in letters.of.items():
        if side := setting.survey.sign(piece):
            weak = "=" * (0 in setting.survey.signs(piece))
            given.append(Relation(letter, (">" if side > 0 else "<") + weak, ZERO))
    used = set(variables(claim_.left, claim_.right))
    given = [r for r in given if used & set(variables(r.left, r.right))]
    abstract = Setting((), setting.integers, tuple(sorted(used))).adding(*given)
    lemma = abstract.survey.holds(claim_) and abstract.prove(claim_, effort=effort)
    return setting.prove(claim, [lemma.at(**letters.meanings)]) if lemma else None


def _fixed_functions(term: Term, x: Var) -> list[Term]:
    if not isinstance(term, App) or not variables(term):
        return []
    if not mentions(term, x) and term.op not in ("mul", "div", "neg"):
        return [term]
    return [piece for arg in term.args for piece in _fixed_functions(arg, x)]
