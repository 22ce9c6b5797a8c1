"""What `solve` found, as a sheet and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pacsym.algebra.arithmetic import rational
from pacsym.algebra.relations import is_lower_bound
from pacsym.kernel.language.terms import Formula, Num, Term, Var, number, variables
from pacsym.solving.findings import Edge, Findings, Piece, piece_formula
from pacsym.solving.numeric.decimals import DIGITS, as_term, rounded
from pacsym.solving.sheet import Line, Sheet, claim_lines, quoted
from pacsym.solving.steps import Rewrite
from pacsym.syntax.plain import to_plain

ANSWERS = ("closed_form", "sufficient", "value", "least", "implied", "roots", "intervals")


@dataclass(frozen=True)
class Report:
    found: Findings

    def sheet(self) -> Sheet:
        problem = self.found.problem
        x, inequality = quoted(problem.x), quoted(problem.inequality)
        headings = f"solve for {x}: {inequality}", f"**Solve** {inequality} **for** {x}"
        return Sheet(*headings, list(self._answers()), list(self._sections()), problem.quantities)

    def latex(self, name: str) -> str:
        found = self.found
        if name not in found.routes:
            return self.sheet().latex(self._claims(name))
        route = found.routes[name]
        remarks = [f"provided {quoted(*route.provided, joint=' and ')}"] * bool(route.provided)
        remarks += ["(not proved)"] * (name not in found.proofs)
        lines = [Line("", route.start, ""), *self._lines(route.steps, name == "implied")]
        return self.sheet().latex(lines, remarks)

    def json(self) -> dict[str, Any]:
        found, problem, sheet = self.found, self.found.problem, self.sheet()

        def plain(*items: Any) -> list[Any]:
            return [None if item is None else sheet.plain(quoted(item)) for item in items]

        routes = {name: found.routes.get(name) for name in ("closed_form", "sufficient", "implied")}
        thresholds = {name: plain(route and route.threshold)[0] for name, route in routes.items()}
        provided = {name: route.provided for name, route in found.routes.items()}
        provided |= {
            name: found.provided for name in ("roots", "intervals") if name in found.proofs
        }
        pieces = found.pieces if "intervals" in found.proofs else None
        opposite = found.routes.get("opposite")
        return {
            "relation": found.relation,
            "closed_form": thresholds["closed_form"],
            "sufficient": thresholds["sufficient"],
            "least": found.least,
            "value": None if found.value is None else decimal(found.value),
            "proved": [name for name in ANSWERS if name in found.proofs],
            "provided": {name: plain(*each) for name, each in provided.items() if each},
            "implied": thresholds["implied"],
            "also_implied": plain(opposite and opposite.bound)[0],
            "roots": None if found.roots is None else plain(*found.roots),
            "intervals": None if pieces is None else [plain(a.term, b.term) for a, b in pieces],
            "closed": None if pieces is None else [[a.is_closed, b.is_closed] for a, b in pieces],
            "missing": plain(*found.missing),
            "notes": list(map(sheet.plain, found.notes)),
            "inequality": plain(problem.inequality)[0],
            "variable": plain(problem.x)[0],
            "given": [*map(to_plain, problem.quantities.background), *plain(*self._given)],
            "integers": list(problem.integers),
            "provisos": sorted(
                {p for v in found.proofs.values() for p in v.to_json().get("provisos", ())}
            ),
            "steps": {
                name: [
                    {
                        "inequality": plain(step.relation)[0],
                        "reason": sheet.plain(step.reason),
                        "conditions": plain(*step.needs),
                        "equivalent": step.is_equivalence,
                    }
                    for step in route.steps
                ]
                for name, route in routes.items()
                if route
            },
        }

    @property
    def _given(self) -> list[Formula]:
        problem = self.found.problem
        return [formula for formula in problem.given if formula not in problem.quantities.facts]

    def _answers(self) -> Iterator[tuple[str, str]]:
        found, routes = self.found, self.found.routes
        yield "given", quoted(*self._given)
        yield "integers", quoted(*map(Var, found.problem.integers))
        if self._is_shown("closed_form") and not (found.is_forward and self._coincide("implied")):
            yield "exact", self._threshold("closed_form")
        if (
            self._is_shown("sufficient")
            and routes["sufficient"].steps
            and not self._coincide("sufficient")
        ):
            yield "sufficient", self._threshold("sufficient")
        for name in ("implied", "opposite"):
            yield "implied", self._threshold(name) if name in routes else ""
        if self._is_shown("value"):
            yield "rounded safely", self._threshold("value")
        # That every positive integer exceeds a threshold such as 0.03 is not worth a line.
        is_known = found.value is not None or found.pieces is not None
        if found.least is not None and (found.least > 1 or not is_known):
            yield "least integer", self._least(found.least)
        yield from self._set()
        yield "missing given", quoted(*found.missing)
        yield from (("note", note) for note in found.notes)

    def _is_shown(self, name: str) -> bool:
        """One end of an interval, with a proviso for the other, says less than the set does."""
        found = self.found
        if (route := found.routes.get(name)) is None:
            return False
        is_partial = any(found.problem.x.name in variables(p.left, p.right) for p in route.provided)
        ends = [edge.term for piece in found.pieces or () for edge in piece]
        is_end = name != "sufficient" or found.problem.is_numeric or route.threshold in ends
        return not (is_partial and is_end and found.pieces and not found.provided)

    def _set(self) -> Iterator[tuple[str, str]]:
        found = self.found
        provided = f", provided {quoted(*found.provided, joint=' and ')}" * bool(found.provided)
        standing = (
            f"{provided}  [{self._standing('roots' if found.roots is not None else 'intervals')}]"
        )
        if found.roots is not None:
            yield "roots", (quoted(*found.roots) or "none") + standing
        elif found.pieces is not None and self._set_says_more(found.pieces):
            is_doubtful = any(edge.is_closed is None for piece in found.pieces for edge in piece)
            standing = ", give or take an end" * is_doubtful + standing
            yield (
                "all solutions",
                (" or ".join(map(self._piece, found.pieces)) or "none") + standing,
            )
            near = [(_inwards(low, 1), _inwards(high, -1)) for low, high in found.pieces]
            if found.problem.is_numeric and near != found.pieces and not self._is_shown("value"):
                yield "about", " or ".join(map(self._piece, near))

    def _set_says_more(self, pieces: list[Piece]) -> bool:
        """It does not, if its one end is the exact threshold."""
        found = self.found
        exact = found.routes.get("closed_form")
        return (
            len(pieces) != 1
            or exact is None
            or not self._is_shown("closed_form")
            or (bool(exact.provided) and not found.is_forward and not found.provided)
        )

    def _piece(self, piece: Piece) -> str:
        formula = piece_formula(x := self.found.problem.x, piece)
        return quoted(formula) if formula else f"every {quoted(x)}"

    def _coincide(self, name: str) -> bool:
        exact, other = self.found.routes.get("closed_form"), self.found.routes.get(name)
        return bool(exact and other and exact.bound == other.bound)

    def _standing(self, name: str) -> str:
        if (verdict := self.found.proofs.get(name)) is None:
            return "not proved"
        # That nothing short of the exact threshold will do is the algebra's word alone.
        word = (
            "proved to suffice" if name == "closed_form" and not self.found.is_forward else "proved"
        )
        provisos = verdict.to_json().get("provisos")
        return f"{word}, given that {' and '.join(provisos)}" if provisos else word

    def _threshold(self, name: str) -> str:
        route = self.found.routes[name]
        text = quoted(route.bound)
        if (
            name == "sufficient"
            and not variables(route.threshold)
            and not _is_plain(route.threshold)
        ):
            value = rounded(route.threshold, up=is_lower_bound(route.bound))
            text += "" if value is None else f", about {decimal(value)}"
        if route.provided:
            text += f", provided {quoted(*route.provided, joint=' and ')}"
        return f"{text}  [{self._standing(name)}]"

    def _least(self, least: int) -> str:
        if "least" not in self.found.proofs:
            return f"{least}  [not proved: found by a search, which may miss a later failure]"
        before = f"{quoted(number(least - 1))} will not do, and " if least > 1 else ""
        return f"{least}  [proved: {before}it holds at every integer from {least} on]"

    def _sections(self) -> Iterator[tuple[str, list[Line]]]:
        """The steps that the two routes share are shown once."""
        routes = self.found.routes
        exact, sufficient = (
            routes[n].steps if self._is_shown(n) else () for n in ("closed_form", "sufficient")
        )
        sufficient, shared = () if self._coincide("sufficient") else sufficient, 0
        while (
            exact[shared : shared + 1]
            and exact[shared : shared + 1] == sufficient[shared : shared + 1]
        ):
            shared += 1
        chains = {
            "steps": exact[:shared],
            "to the exact threshold": exact[shared:],
            "to the sufficient threshold": sufficient[shared:],
        }
        if sum(map(bool, chains.values())) == 1:
            chains = {"steps": exact or sufficient}
        yield from ((title, self._lines(steps)) for title, steps in chains.items())
        if "implied" in routes:
            yield (
                "what follows" if exact or sufficient else "steps",
                self._lines(routes["implied"].steps, True),
            )
        elif not exact and not sufficient:
            yield "steps", self._claims("roots" if self.found.roots is not None else "intervals")

    def _claims(self, name: str) -> list[Line]:
        return list(claim_lines(self.found.claims.get(name, ()), self.found.problem.given))

    def _lines(self, steps: tuple[Rewrite, ...], is_forward: bool = False) -> list[Line]:
        lines = []
        for step in steps:
            word, arrow = ("where", "=>") if is_forward else ("needs", "<==")
            needs = f" ({word} {quoted(*step.needs)})" if step.needs else ""
            is_both = step.is_equivalence and not is_forward
            lines.append(Line("<=>" if is_both else arrow, step.relation, step.reason + needs))
        return lines


def _is_plain(term: Term) -> bool:
    return isinstance(term, Num) or (
        rational(term) is not None and len(to_plain(term)) <= DIGITS + 4
    )


def _inwards(edge: Edge, side: int) -> Edge:
    if edge.term is None or variables(edge.term) or _is_plain(edge.term):
        return edge
    value = rounded(edge.term, up=side > 0)
    return edge if value is None else edge._replace(term=as_term(value))


def decimal(value: Decimal) -> str:
    return (f"{value:e}" if value.adjusted() < -4 else f"{value:g}").replace("e+", "e")
