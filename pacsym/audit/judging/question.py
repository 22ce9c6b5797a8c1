"""One version of a structured claim, with its facts, as the kernel is asked it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from pacsym.audit import cache
from pacsym.audit.extract import structure
from pacsym.audit.extract.hypotheses import (
    Hypothesis,
    Origin,
    as_formula,
    compared,
    conventions,
    integer,
    names_in,
    sides,
    substituted,
)
from pacsym.audit.extract.known import COUNTERS, Known
from pacsym.audit.extract.letters import SHAPES
from pacsym.audit.extract.notation import known_range
from pacsym.audit.extract.task import Structured
from pacsym.audit.findings import Status
from pacsym.audit.judging.lowering import Flattening, Lowering, as_written
from pacsym.audit.judging.outcome import Cited, Outcome
from pacsym.audit.judging.rewriting import Use, Version
from pacsym.audit.judging.samples import Sampler, is_index, random_names
from pacsym.audit.judging.shapes import COLUMN, ROW, SIZE, Misfit, Shapes
from pacsym.audit.judging.trial import Trial
from pacsym.audit.judging.trimming import is_evident
from pacsym.checking.model_view import flat_text
from pacsym.kernel.language.terms import (
    SIGNS,
    App,
    Formula,
    Relation,
    Statement,
    Term,
    Var,
    app,
    binding,
    is_scalar,
    number,
    subterms,
    variables,
)
from pacsym.search.refute.domain import own_conditions

_RANGES = {"Pr": (0, 1), "ind": (0, 1), "norm": (0, None), "Var": (0, None)}
_DIMENSIONS = (
    *(Hypothesis(integer(letter.name), "domain") for letter in (SIZE, ROW, COLUMN)),
    *(Hypothesis(compared(letter.name, ">=", 1), "domain") for letter in (SIZE, ROW, COLUMN)),
    *(Hypothesis(Relation(letter, "<=", SIZE), "domain") for letter in (ROW, COLUMN)),
)


def _may_diverge(side: Term) -> bool:
    """A series or an integral that is written out in full. To assume it converges may be absurd."""
    return any(
        structure.has(bind.domain, "oo") and is_scalar(bind.body)
        for bind in map(binding, subterms(side))
        if bind and bind.kind in ("sum", "integral")
    )


@dataclass
class Question:
    """Its methods raise Misfit where the claim's vectors and matrices do not fit together."""

    setting: Structured
    version: Version
    uses: Sequence[Use]
    # One for all versions, and good for a first look.
    rough: Sampler

    @property
    def is_firm(self) -> bool:
        return all(use.source.is_firm for use in self.version.uses)

    @cached_property
    def holds(self) -> bool | None:
        """Whether no sampled world refutes it. None if it has a value in none."""
        claim, rough = self.version.claim, self.rough
        if self.version.uses and structure.has(claim, *structure.MOMENTS):
            rough = replace(
                rough, random=random_names(sides(claim), self.setting.traits, rough.whole)
            )
        found = rough.holds(claim, [use.condition for use in self.uses])
        with suppress(Misfit):
            if found and self.is_entrywise:
                return self.sampler.holds(self.claim)
            return found
        return None

    @cached_property
    def shapes(self) -> Shapes:
        related = (self.version.claim, *(u.relation for u in (*self.uses, *self.version.uses)))
        return Shapes([app(r.sign, *sides(r)) for r in related], self.setting.traits)

    @cached_property
    def claim(self) -> Relation:
        return self.shapes.translated(self.version.claim)

    @cached_property
    def is_entrywise(self) -> bool:
        return not {SIZE.name, ROW.name}.isdisjoint(names_in(self.claim))

    @cached_property
    def facts(self) -> list[Use]:
        return [
            use._replace(relation=structure.on_sides(use.relation, self.shapes.with_inner_products))
            for use in (() if self.is_entrywise else self.uses)
        ]

    @cached_property
    def terms(self) -> list[Term]:
        return [*sides(self.claim), *(fact.condition for fact in self.facts)]

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        leaves = (leaf for leaf, _ in structure.leaves(*self.terms))
        plain = {leaf for leaf in leaves if not self.shapes.is_vector(leaf)}
        offered = (*self.setting.hypotheses, *_DIMENSIONS)
        return [h for h in offered if plain.issuperset(map(Var, h.names))]

    @cached_property
    def sampler(self) -> Sampler:
        written = self.version.written
        claims = [*sides(self.claim), *(sides(written) if written else ())]
        replaced = [use.condition for use in self.version.uses if not self.is_entrywise]
        return Sampler.of([*self.terms, *replaced], self.hypotheses, self.setting.traits, claims)

    @property
    def holds_for_pairs(self) -> bool:
        return self.sampler.holds_for_pairs(self.claim, self.setting.has_bits)

    @cached_property
    def lowering(self) -> Lowering:
        return Lowering(self.shapes, self.sampler.whole, self.sampler.random)

    def lower(self, relation: Relation) -> Relation:
        match self.lowering.condition(app(relation.sign, *sides(relation)), {}):
            case App(sign, (left, right)) if sign in SIGNS:
                return Relation(left, sign, right)
        # Vectors in order, coordinate by coordinate.
        self.shapes.known.clear()
        return structure.on_sides(relation, self.lowering.lower)

    @cached_property
    def lowered(self) -> Relation:
        return self.lower(self.claim)

    def cite(self, use: Use) -> Cited:
        condition = self.shapes.with_inner_products(use.condition)
        if self.is_entrywise or structure.has(condition, "transpose"):
            condition = as_written(condition)
        else:
            condition = self.lowering.condition(condition, {})
        return Cited(condition, use.origin, use.source.at)

    @cached_property
    def flat(self) -> tuple[Flattening, Relation, list[Hypothesis]]:
        """The claim and its hypotheses, with each part that is not scalar as one variable."""
        flatten = Flattening(
            [*names_in(self.lowered), *(n for h in self.hypotheses for n in h.names)]
        )
        claim = structure.on_sides(self.lowered, flatten)
        found = [
            Hypothesis(structure.on_sides(self.lower(f.relation), flatten), f.origin, f.source.at)
            for f in self.facts
            if not f.scope
        ]
        for name, part in flatten.parts.items():
            found += (
                Hypothesis(Relation(Var(name), sign, end), origin, is_firm=origin == "range")
                for sign, end, origin in self.ranges(part)
            )
        for name in names_in(claim):
            if name in self.lowering.unknowns.values():
                found += (
                    Hypothesis(Relation(Var(name), s, e), o) for s, e, o in self.ranges(Var(name))
                )
        return flatten, claim, [*found, *self.hypotheses]

    def ranges(self, part: Term) -> Iterator[tuple[str, Term, Origin]]:
        name = structure.head(part)
        kind = name.partition("_of")[0] if name else part.op if isinstance(part, App) else ""
        if name and "_of" not in name:
            if (
                name not in self.lowering.declared.get("vector", ())
                and isinstance(part, App)
                and part.op == "entry"
            ):
                usual = (h.relation for h in conventions(f"{name}_i") if h.is_firm and h.bound)
                yield from ((r.sign, r.right, "convention") for r in usual)
            return
        for sign, end in zip((">=", "<="), _RANGES.get(kind) or known_range(kind), strict=True):
            if end is not None:
                yield sign, number(end), "range"

    def by_algebra(self, effort: float) -> Outcome | None:
        """A proof in which like parts are the same unknown."""
        flatten, claim, offered = self.flat
        if not self.is_flat_enough:
            return None
        trial = Trial.of(claim, None, offered, unfold=False)
        if trial.seems_false or not (verdict := trial.decide(effort)):
            return None
        used = trial.used(verdict)
        cited = [
            Cited(
                app(h.relation.sign, *sides(substituted(h.relation, flatten.parts))), h.origin, h.at
            )
            for h in used
            if not flatten.parts.keys().isdisjoint(h.names)
        ]
        plain = tuple(h for h in used if flatten.parts.keys().isdisjoint(h.names))
        return self.outcome("proved", "", plain, cited)

    @property
    def is_flat_enough(self) -> bool:
        """Whether algebra has a chance: a part on one side alone must cancel, or be in a fact."""
        _, claim, offered = self.flat
        if claim.sign != "==":
            return True
        left, right = (set(variables(side)) for side in sides(claim))
        spoken = {name for h in offered if h.relation.sign == "==" for name in h.names}
        if self.facts:
            return spoken.issuperset(left ^ right)
        return Sampler.of(sides(claim), [], {}).holds(claim) is not False

    @cached_property
    def givens(self) -> list[Cited]:
        found = [self.cite(fact) for fact in self.facts]
        for side in sides(self.lowered):
            for part, scope in structure.occurrences(side):
                needs = [(r, o) for r, o in self.needs(part) if not self.goes_without_saying(r)]
                found += (Cited(Use(r, scope, Known(r, None)).condition, o) for r, o in needs)
        return list(dict.fromkeys(found))

    def goes_without_saying(self, need: Relation) -> bool:
        if (
            isinstance(need.right, Var)
            and need.sign == "<="
            and need.left in (number(0), number(1))
        ):
            return any(h.relation == compared(need.right.name, ">=", 1) for h in self.hypotheses)
        return self.sampler.random.isdisjoint(names_in(need)) and is_evident(need, self.hypotheses)

    def needs(self, part: Term) -> Iterator[tuple[Relation, Origin]]:
        """What gives a part a value, and what is known of its kind."""
        if structure.head(part) and (self.claim.sign != "==" or structure.has(self.claim, "log")):
            yield from (
                (Relation(part, s, end), o)
                for s, end, o in self.ranges(part)
                if isinstance(part, App) or o == "range"
            )
        if bind := binding(part):
            low, *high = structure.arguments(bind.domain) or (part,)
            is_endless = structure.has(bind.domain, "oo")
            if high and variables(low, *high) and not is_endless:
                yield Relation(low, "<=", high[0]), "convention"
            if is_endless:  # A given that mentions a series assumes that it converges.
                yield Relation(part, "==", part), "domain"
            elif high and bind.kind != "integral" and not is_index(high[0]):
                yield Relation(app("floor", high[0]), "==", high[0]), "domain"
        elif isinstance(part, App):
            is_whole = part.op == "pow" and is_index(part.args[1])
            is_whole &= (COUNTERS | self.sampler.whole).issuperset(variables(*part.args[1:]))
            is_count = is_whole and not structure.has(part.args[1], "neg", "sub")
            for need in () if is_count else own_conditions(part):
                if variables(*sides(need)) and need.sign != "==":
                    yield (
                        replace(need, sign="!=") if is_whole and need.sign == ">" else need,
                        "domain",
                    )

    def declarations(self, terms: Sequence[Term]) -> Iterator[Cited]:
        traits, lowering = self.setting.traits, self.lowering
        for declaration in lowering.declarations(*terms):
            word, names = (
                declaration.op if isinstance(declaration, App) else "",
                variables(declaration),
            )
            for name in names:
                stated = traits.get(name, {})
                is_unary = word == "function" and lowering.is_unary(name)
                shapes = [s for s in SHAPES if s in stated and is_unary and self.claim.sign != "=="]
                for trait in shapes or [word]:
                    at = stated.get(trait)
                    yield Cited(app(trait, Var(name)), "text" if at is not None else "use", at)

    @cached_property
    def independence(self) -> list[Cited]:
        """That of the random letters, if the words state it of them or beside the step."""
        traits, leaves = self.setting.traits, [t for t, _ in structure.leaves(*sides(self.lowered))]
        defined = {
            structure.head(fact.relation.left) for fact in self.setting.known if fact.is_definition
        }
        names = [
            name
            for name in self.lowering.declared.get("random", {})
            if name in names_in(self.lowered)
            and name not in {*defined, *self.lowering.unknowns.values()}
            and (self.setting.is_independent or "independent" in traits.get(name, ()))
        ]
        is_family = any(isinstance(leaf, App) and structure.head(leaf) in names for leaf in leaves)
        if len(names) < 2 and not is_family:
            return []
        at = traits.get(names[0], {}).get("independent")
        return [
            Cited(App("independent", tuple(map(Var, names))), "words" if at is None else "text", at)
        ]

    def statement(self, *extra: Cited) -> tuple[Statement, tuple[Hypothesis, ...], list[Cited]]:
        """What the kernel is asked, and the same hypotheses with their origins."""
        cited = [*self.givens, *extra]
        terms = [*sides(self.lowered), *(given.condition for given in cited)]
        cited = [*self.declarations(terms), *cited]
        free = {leaf.name for leaf, _ in structure.leaves(*terms) if isinstance(leaf, Var)}
        usual = (
            h
            for h in self.hypotheses
            if h.at is not None or self.sampler.random.isdisjoint(h.names)
        )
        plain = [h for h in usual if not h.is_integer and free.issuperset(h.names)]
        plain = list({h.relation: h for h in reversed(plain)}.values())[::-1]
        cited = [
            c for c in cited if all(as_formula(h.relation).condition != c.condition for h in plain)
        ]
        given = [
            *(Formula.of(c.condition) for c in cited),
            *(as_formula(h.relation) for h in plain),
        ]
        others = {name for names in self.lowering.declared.values() for name in names}
        whole = sorted(self.sampler.whole & free - others)
        stated = {h.names[0]: h for h in self.hypotheses if h.is_integer}
        plain += (stated.get(name) or Hypothesis(integer(name), "use") for name in whole)
        return Statement(as_formula(self.lowered), tuple(given), tuple(whole)), tuple(plain), cited

    def by_logic(self, effort: float, *extra: Cited) -> Outcome | None:
        # Facts that no sampled world meets may contradict each other.
        if is_scalar(as_formula(self.lowered)) or (self.facts and not self.holds):
            return None
        if not self.holds and any(map(_may_diverge, sides(self.lowered))):
            return None
        statement, plain, cited = self.statement(*extra)
        if not (verdict := cache.prove(statement, effort)):
            return None
        remarks = [f"if {', '.join(verdict.provisos)}"] if verdict.provisos else []
        if constants := self.constants():
            remarks.append(f"taken not to be random: {', '.join(constants)}")
        return self.outcome("proved", "; ".join(remarks), plain, cited)

    def constants(self) -> list[str]:
        """The letters under a mean that are neither random nor functions."""
        parts = (part for side in sides(self.lowered) for part in subterms(side))
        moments = [part for part in parts if isinstance(part, App) and part.op in structure.MOMENTS]
        declared = {name for names in self.lowering.declared.values() for name in names}
        bound = self.sampler.whole | COUNTERS
        return [name for name in variables(*moments) if name not in declared | bound]

    def refutation(self, effort: float) -> Outcome | None:
        """A counterexample with no empty or one-term sum, if there is one."""
        ends = [
            structure.arguments(bind.domain)
            for side in sides(self.lowered)
            for part, scope in structure.occurrences(side)
            if (bind := binding(part)) and not scope and not structure.has(bind.domain, "oo")
        ]
        long = (
            Cited(app("<", *pair), "convention")
            for pair in ends
            if len(pair) == 2 and variables(*pair)
        )
        unknown = set(self.lowering.unknowns.values())
        if len({frozenset(unknown.intersection(variables(s))) for s in sides(self.lowered)}) > 1:
            return None  # Two unknowns differ in some model, whatever they stand for.
        statement, plain, cited = self.statement(*self.independence, *dict.fromkeys(long))
        # That a series converges needs no saying: a counterexample gives it a value.
        given = (f for f in statement.given if f.signs != ("==",) or f.terms[0] != f.terms[1])
        statement = replace(statement, given=tuple(given))
        if (verdict := cache.decide(statement, effort)).status != "refuted":
            return None
        found = replace(self.outcome("refuted", verdict.reason, plain, cited), claim=self.lowered)
        if verdict.model is None:
            return replace(found, false_at=verdict.point)
        return replace(found, model=flat_text(verdict.model, verdict.statement))

    def outcome(
        self,
        status: Status,
        reason: str,
        plain: tuple[Hypothesis, ...] = (),
        cited: Sequence[Cited] = (),
    ) -> Outcome:
        """A proof is shown of the claim as written, and a counterexample of what was asked."""
        claim, written = self.lowered, self.version.written
        definitions = [self.cite(use) for use in self.version.uses]
        if written and status != "refuted" and not self.is_entrywise:
            claim = self.lower(structure.on_sides(written, self.shapes.with_inner_products))
        terms = [*sides(claim), *(given.condition for given in (*definitions, *cited))]
        cited = [*self.declarations(terms), *cited]
        unknowns = {name: as_written(shell) for shell, name in self.lowering.unknowns.items()}
        every = tuple(dict.fromkeys((*definitions, *cited)))
        return Outcome(status, claim, reason, plain, cited=every, unknowns=unknowns)
