"""A certificate in words: the steps that the kernel replayed, as an outline for a reader."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.terms import Formula, Relation, Statement, Term, Var, app, number
from pacsym.kernel.normal.factors import is_zero
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import ONE, Poly
from pacsym.kernel.proof.certificate import Inference, statement_of, walk
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.plain import to_plain
from pacsym.syntax.readable import as_relation, as_term, goal_as_relation

_GIVEN = ("given", "given_if_defined")


@dataclass(frozen=True)
class _Proof:
    inference: Inference
    premises: list[_Proof]

    @property
    def goal(self) -> Goal:
        return self.inference.goal

    @property
    def is_evident(self) -> bool:
        return self.inference.rule == "evident"


def explain(certificate: dict[str, Any], latex: bool = False) -> str:
    """The proof as plain text, or with `latex` as Markdown with formulas between dollars."""
    if "order" in certificate:
        parts = ((proof["claim"], explain(proof, latex)) for proof in certificate["proofs"])
        return "\n\n".join(
            f"For {f'`{claim}`' if latex else claim}:\n\n{text}" for claim, text in parts
        )
    if "terms" in certificate:
        from pacsym.checking.telling import prose

        return prose.explain(certificate, latex)
    lemmas = {name: statement_of(c) for name, c in certificate.get("lemmas", {}).items()}
    inferences = _without_unused_facts(certificate, lemmas)
    open_proofs: list[_Proof] = []
    for inference in reversed(inferences):
        premises = [open_proofs.pop() for _ in inference.premises]
        open_proofs.append(_Proof(inference, premises))
    writer = _Writer(latex, all(inference.rule != "claim" for inference in inferences))
    return "\n".join(writer.outline(open_proofs[0], 0))


def _without_unused_facts(
    certificate: dict[str, Any], lemmas: dict[str, Statement]
) -> list[Inference]:
    """The search opens with facts that it may never use. Drop those that the replay can spare."""
    inferences = list(walk(certificate, lemmas))
    spans, start = [], 0
    while inferences[start].rule in (*_GIVEN, "have", "instance"):
        end, unproved = start + 1, len(inferences[start].premises) - 1
        while unproved:
            end, unproved = end + 1, unproved + len(inferences[end].premises) - 1
        spans += [(start, end)] * (inferences[start].rule not in _GIVEN)
        start = end
    for start, end in reversed(spans):
        shorter = [kept.written for kept in inferences[:start] + inferences[end:]]
        try:
            inferences = list(walk({**certificate, "steps": shorter}, lemmas))
        except Rejected:
            continue
    return inferences


# A sentence, then sub-proofs to indent under it, each with its opening words.
_Passage = tuple[str, list[tuple[str, _Proof]]]


class _Writer:
    def __init__(self, latex: bool, vacuous: bool) -> None:
        self.latex, self.vacuous = latex, vacuous

    def math(self, item: Term | Relation | Formula | Poly | Goal | str) -> str:
        if isinstance(item, Goal) and not item.poly.terms and item.sign != ">":
            return "nothing more, as the sides are equal"
        if isinstance(item, Goal):
            item = goal_as_relation(item)
        elif isinstance(item, Poly):
            item = as_term(item)
        elif isinstance(item, str):
            item = Var(item)
        return f"${to_latex(item)}$" if self.latex else to_plain(item)

    def equation(self, left: Poly | str, right: Poly) -> str:
        sides = Var(left) if isinstance(left, str) else as_term(left), as_term(right)
        return self.math(Relation(sides[0], "==", sides[1])).replace(" == ", " = ")

    def outline(self, first: _Proof, depth: int) -> Iterator[str]:
        """One bullet for each step. The premise that carries the proof on stays at this depth."""
        proof: _Proof | None = first
        while proof:
            (sentence, parts), following = self.step(proof)
            if following and following.is_evident and sentence:
                sentence, following = f"{sentence} {self.evident(following.goal)}".strip(), None
            named = [part for _, part in parts] + [following]
            named += proof.premises[-2:] if proof.inference.rule == "have" else []
            conditions = [p for p in proof.premises if not p.is_evident and not _among(p, named)]
            parts = [(f"This needs {self.math(p.goal)}.", p) for p in conditions] + parts
            indent = "  " * (depth + bool(sentence))
            if sentence:
                yield f"{'  ' * depth}- {sentence}"
            for opening, part in parts:
                if part.is_evident:
                    yield f"{indent}- {opening} {self.evident(part.goal)}".rstrip()
                else:
                    yield f"{indent}- {opening}"
                    yield from self.outline(part, len(indent) // 2 + 1)
            proof = following

    def evident(self, goal: Goal) -> str:
        if goal.context.is_empty:
            return "No point satisfies all that is assumed here."
        if is_zero(goal.poly):
            return "The two sides are equal." if goal.poly.terms else ""
        if not goal.poly.names:
            return "That holds, by computing the numbers."
        if goal.poly.shape[1] in goal.context.table:
            return "That is among the known facts."
        return "That holds, by the signs and ranges of its parts."

    def step(self, proof: _Proof) -> tuple[_Passage, _Proof | None]:
        rule, premises = proof.inference.rule.replace("monotone_sum", "monotone"), proof.premises
        if rule == "evident":
            return (self.evident(proof.goal) or "The two sides are equal.", []), None
        if rule == "subdivide":
            return (self.subdivide(**proof.inference.args), []), None
        if rule in ("monotone", "limit", "concave", "induct", "cases", "both", "multiply", "claim"):
            passage: _Passage = getattr(self, rule)(proof, **proof.inference.args)
            if rule in ("multiply", "claim", "monotone", "limit") and len(passage[1]) == 1:
                ((opening, part),) = passage[1]
                return (f"{passage[0]} {opening}".strip(), []), part
            return passage, None
        sentence, parts = self.onward(proof)
        if rule not in (*_GIVEN, "have", "instance", "let", "floor"):
            unchanged = premises[-1].goal.poly == proof.goal.poly
            sentence += "" if unchanged else f" It remains to show {self.math(premises[-1].goal)}."
        return (sentence, parts), premises[-1]

    def onward(self, proof: _Proof) -> _Passage:
        """The rules that leave one main goal."""
        args, math = proof.inference.args, self.math
        side = proof.premises[-2] if len(proof.premises) > 1 else proof
        match proof.inference.rule:
            case "have" if _only_unfolds(side):
                return f"From what is known, {math(side.goal)}.", []
            case "have":
                return "", [(f"First, {math(side.goal)}.", side)]
            case "instance":
                pairs = args["values"].items()
                values = ", ".join(self.equation(x, at) for x, at in pairs if as_term(at) != Var(x))
                # A lemma's name comes from the certificate, so it is kept from acting as markup.
                written = proof.inference.written["lemma"]
                name = "".join(c for c in written if c.isalnum() or c in " ,-'^")
                return f"Use {math(args['lemma'].claim)} ({name}){values and ' with '}{values}.", []
            case "add" if side.is_evident:
                return f"Subtract the known inequality {math(side.goal)}.", []
            case "add":
                return f"Subtract {math(side.goal)}.", [("Here is why that holds.", side)]
            case "order":
                kind = "logarithms" if args["function"] == "log" else "exponentials"
                return f"Take {kind} in {math(_sides(proof))}.", []
            case "power":
                degree = args["degree"]
                verb = "Square" if degree == 2 else f"Raise to the power {degree}"
                return f"{verb} both sides of {math(_sides(proof))}.", []
            case "contrapose":
                return f"Suppose not, and contradict the fact {math(side.goal)}.", []
            case "let":
                return f"Let {self.equation(args['name'], args['term'])}.", []
            case "replace":
                atom = Poly.power(args["atom"], 1)
                return f"Substitute {self.equation(atom, args['term'])}.", []
            case "simplify":
                return "Simplify, with the signs that are now known.", []
            case "floor":
                term = as_term(args["term"])
                chain = app("sub", term, number(1)), app("floor", term), term
                return f"Recall that {math(Formula(chain, ('<', '<=')))}.", []
            case "split_sum":
                whole = Poly.power(args["atom"], 1)
                return f"Cut {math(whole)} in two, after the index {math(args['term'])}.", []
            case "termwise":
                index = min(side.goal.context.names - proof.goal.context.names)
                each = f"For each index {math(index)} we need {math(side.goal)}."
                return "Compare the sums term by term.", [(each, side)]
        is_first = self.vacuous and not proof.goal.context.table
        return "The givens contradict each other." if is_first else "", []

    def claim(self, proof: _Proof) -> _Passage:
        assert proof.goal.context.statement
        goals = proof.premises[-len(proof.goal.context.statement.claim.signs) :]
        if len(goals) == 1 and not goals[0].goal.poly.terms:
            return "", [("Multiplied out and simplified, the two sides are the same.", goals[0])]
        return "", [(f"We show {self.math(part.goal)}.", part) for part in goals]

    def cases(self, proof: _Proof, term: Poly) -> _Passage:
        conditions = as_relation(-term, ">"), as_relation(term, ">=")
        pairs = zip(conditions, proof.premises[-2:], strict=True)
        return "There are two cases.", [(f"Case {self.math(c)}.", part) for c, part in pairs]

    def both(self, proof: _Proof) -> _Passage:
        return "Show both inequalities.", [(f"{self.math(p.goal)}.", p) for p in proof.premises]

    def multiply(self, proof: _Proof, terms: list[Poly], powers: list[int]) -> _Passage:
        sides: dict[bool, Term | None] = {True: None, False: None}
        for term, power in zip(terms, powers, strict=True):
            if term != ONE:
                piece = as_term(term)
                piece = piece if abs(power) == 1 else app("pow", piece, number(abs(power)))
                so_far = sides[power > 0]
                sides[power > 0] = app("mul", so_far, piece) if so_far else piece
        product = sides[True] or number(1)
        product = app("div", product, below) if (below := sides[False]) else product
        parts = [(f"We need {self.math(p.goal)}.", p) for p in proof.premises if not p.is_evident]
        ending = "" if parts else " The sign of each factor is plain."
        return f"The difference of the sides is {self.math(product)}.{ending}", parts

    def subdivide(self, terms: list[Poly], cuts: list[list[int]], **_: Any) -> str:
        listed = ", ".join(self.math(term) for term in terms if term != ONE)
        sentence = f"Write the difference over one denominator, in terms of {listed or 'numbers'}."
        pieces = [cut for cut in cuts if len(cut) != 4]
        means = ", or else the AM-GM inequality covers it" * any(pieces)
        if len(pieces) == 1:
            return f"{sentence} None of these is negative, and nor is any coefficient{means}."
        return (
            f"{sentence} None of these is negative. Comparing them leaves {len(pieces)} cases, "
            f"and in each, in terms of the gaps, no coefficient is negative{means}."
        )

    def monotone(self, proof: _Proof, name: str, start: Poly, direction: int, **_: Any) -> _Passage:
        way = f"{self.math(name)} {'rises' if direction > 0 else 'falls'} from {self.math(start)}"
        return self.along(proof, name, way, "There it", direction)

    def limit(self, proof: _Proof, name: str, **_: Any) -> _Passage:
        way = f"{self.math(name)} rises from {self.math(number(0))}"
        return self.along(proof, name, way, "Its limit there", 1)

    def along(self, proof: _Proof, name: str, way: str, subject: str, direction: int) -> _Passage:
        start, slope = proof.premises[-2:]
        sign = slope.goal.sign if direction > 0 else slope.goal.sign.replace(">", "<")
        derivative = Relation(as_term(slope.goal.poly * direction), sign, number(0))
        value = self.math(start.goal.poly)
        if not is_zero(start.goal.poly):
            value = self.math(Relation(as_term(start.goal.poly), start.goal.sign, number(0)))
        verb = "grows" if slope.goal.sign == ">" else "never shrinks"
        sentence = f"The difference {self.math(proof.goal.poly)} {verb} as {way}"
        reason = f"its derivative in {self.math(name)} is {self.math(derivative)}"
        if slope.is_evident:
            return f"{sentence}, since {reason}.", [(f"{subject} is {value}.", start)]
        return f"{sentence}.", [
            (f"{subject} is {value}.", start),
            (f"On the way, {reason}.", slope),
        ]

    def concave(self, proof: _Proof, name: str, start: Poly, end: Poly) -> _Passage:
        *at_ends, bend = proof.premises
        second = Relation(as_term(-bend.goal.poly), "<=", number(0))
        parts = [
            (f"At an end we need {self.math(p.goal)}.", p) for p in at_ends if not p.is_evident
        ]
        ends = f"{self.equation(name, start)} and {self.equation(name, end)}"
        return (
            f"The difference {self.math(proof.goal.poly)} is concave in {self.math(name)}, so it "
            f"is least at one of the ends {ends}, where the inequality holds.",
            [*parts, (f"Its second derivative is {self.math(second)}.", bend)],
        )

    def induct(self, proof: _Proof, name: str, start: Poly, direction: int, **_: Any) -> _Passage:
        base, step = proof.premises[-2:]
        following = self.math(Poly.variable(name) + direction)
        return f"Use induction on {self.math(name)}, from {self.math(start)}.", [
            (f"At the start we need {self.math(base.goal)}.", base),
            (
                f"Assume it at {self.math(name)}. At {following} we need {self.math(step.goal)}.",
                step,
            ),
        ]


def _sides(proof: _Proof) -> Relation:
    larger = proof.inference.args["term"]
    return Relation(as_term(larger), proof.goal.sign, as_term(larger - proof.goal.poly))


def _only_unfolds(proof: _Proof) -> bool:
    """Whether a proof does no more than open up abs, min or max and add up facts."""
    is_plain = proof.inference.rule in ("cases", "simplify", "add", "multiply", "evident")
    return is_plain and all(map(_only_unfolds, proof.premises))


def _among(proof: _Proof, others: list[_Proof | None]) -> bool:
    return any(proof is other for other in others)
