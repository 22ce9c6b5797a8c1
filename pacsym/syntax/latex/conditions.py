"""Conditions: chains, events, connectives and quantifiers, and the domains of all binders."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from pacsym.kernel import limits
from pacsym.kernel.language.terms import (
    INFINITY,
    SIGNS,
    App,
    Bind,
    Term,
    Var,
    app,
    connect,
    number,
)
from pacsym.syntax.indices import OPEN_DOMAIN
from pacsym.syntax.latex import grouping, rows, sums
from pacsym.syntax.latex.cursor import Cursor
from pacsym.syntax.latex.rows import AND, MEMBERSHIP, OR
from pacsym.syntax.latex.rows import is_condition as is_condition
from pacsym.syntax.latex.survey import (
    BIG_CONNECTIVES,
    QUANTIFIERS,
    with_phrases,
)
from pacsym.syntax.latex.symbols import Symbols
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import source, walk

_COMPLEMENT = re.compile(r"c|C|\\complement|\\mathrm\{[cC]\}")


class Clause(NamedTuple):
    variable: str
    domain: Term
    filter: Term | None = None


def bound(kind: str, clauses: Sequence[Clause], body: Term) -> Term:
    for clause in reversed(clauses):
        body = Bind(kind, *clause, body).term
    return body


_HALF_LINES = {"_{>0}": ">", "_{++}": ">", r"_{\ge0}": ">=", "_{<0}": "<", r"_{\le0}": "<="}


class Conditions(Symbols):
    # Whether a binder may leave out its domain, for the caller to find in other formulas.
    allows_open_domains = False

    @contextmanager
    def binding(self, names: Sequence[str]) -> Iterator[None]:
        before = self.indices
        self.indices = [*before, *names]
        try:
            yield
        finally:
            self.indices = before

    def condition(self, nodes: Nodes, at: int, commas: bool = False) -> Term:
        """With `commas`, as under a probability, a comma is "and"."""
        row = rows.trimmed(with_phrases(grouping.open_statements(nodes)))
        if not row:
            raise Unreadable("a condition is missing here", at)
        if len(self.indices) + self.depth > limits.BRACKET_DEPTH:
            raise Unreadable(f"the formula nests more than {limits.BRACKET_DEPTH} levels deep", at)
        if row[0].text in QUANTIFIERS:
            return self.quantified(row, commas)
        places = [place for place, node in enumerate(row) if node.text in QUANTIFIERS]
        if places and row[places[0] - 1].text not in (*OR, *AND, r"\lnot"):
            return self.quantified_after(row[: places[0]], row[places[0] :], commas)
        reach = min([*places, *rows.reaching(row), len(row)])
        for connective, marks in (("or", OR), ("and", (*AND, *[","] * commas))):
            cuts = [p for p in range(1, reach) if row[p].text in marks and not rows.is_big(row, p)]
            if connective == "or" and cuts and commas and any(n.text == "," for n in row[:reach]):
                raise NotAlgebra(
                    "it is unclear what the comma joins: add brackets", row[cuts[0]].at
                )
            if cuts:
                parts = []
                for before, after in pairwise([-1, *cuts, len(row)]):
                    part = self.condition(row[before + 1 : after], row[max(before, 0)].at, commas)
                    is_removed = before > 0 and row[before].text == r"\setminus"
                    parts.append(app("not", part) if is_removed else part)
                return connect(connective, *parts)
        return self.simple(row, commas)

    def nested(self, nodes: Nodes, at: int, commas: bool) -> Term:
        self.depth += 1
        try:
            return self.condition(nodes, at, commas)
        finally:
            self.depth -= 1

    def simple(self, row: Nodes, commas: bool) -> Term:
        first = row[0]
        if first.text == r"\lnot":
            return app("not", self.nested(row[1:], first.at, commas))
        if first.text in BIG_CONNECTIVES:
            cursor = Cursor(row[1:], first.at)
            kind = BIG_CONNECTIVES[first.text]
            clauses = self.limits(first, cursor.scripts(), kind)
            with self.binding([clause.variable for clause in clauses]):
                return bound(kind, clauses, self.condition(row[1 + cursor.position :], first.at))
        if any(node.text in MEMBERSHIP for node in row):
            return self.membership(row)
        if any(node.text in SIGNS for node in row):
            return self.chain(row)
        if len(row) == 1 and first.closer and first.text in ("(", "{", r"\{", "["):
            return self.nested(first.args[0], first.at, commas)
        for place, node in enumerate(row):
            if node.text == "^" and node.args and _COMPLEMENT.fullmatch(source(node.args[0])):
                return app("not", self.nested(row[:place] + row[place + 1 :], node.at, commas))
        is_barred = first.text == r"\bar" and first.name not in self.declared.names
        if is_barred and first.args:
            return app("not", self.nested(first.args[0] + row[1:], first.at, commas))
        return self.read(row, first.at)

    def chain(self, row: Nodes) -> Term:
        sides, signs = grouping.split(grouping.without_gaps(row), list(SIGNS))
        terms = list(map(self.read, sides, [signs[0].at, *(sign.at for sign in signs)]))
        return connect("and", *map(App, (sign.text for sign in signs), pairwise(terms)))

    def membership(self, row: Nodes) -> Term:
        sides, marks = grouping.split(grouping.without_gaps(row), list(MEMBERSHIP))
        if len(marks) > 1 or any(node.text in SIGNS for node in row) or not sides[1]:
            raise NotAlgebra(r"pass each formula with \in on its own", marks[0].at)
        at, (left, right) = marks[0].at, sides
        members = [self.read(part, at) for part in grouping.split(left, [","])[0]]
        if marks[0].text == r"\subseteq":
            whole = app("subsets", self.domain(right, at))
            return connect("and", *(app("in", member, whole) for member in members))
        term = connect("and", *(self.member(member, right, at) for member in members))
        return app("not", term) if marks[0].text == r"\notin" else term

    def member(self, member: Term, nodes: Nodes, at: int) -> Term:
        first = nodes[0]
        parts = grouping.split(first.args[0], [","])[0] if first.closer and len(nodes) == 1 else []
        if len(parts) == 2 and first.closer in (")", "]"):
            low, high = (self.read(part, at) for part in parts)
            links = [app("<" if first.text == "(" else "<=", low, member)]
            links = [] if low == app("neg", INFINITY) else links
            if high != INFINITY:
                links.append(app("<" if first.closer == ")" else "<=", member, high))
            if not links:
                raise NotAlgebra(r"variables are real already: leave out this \in", at)
            return connect("and", *links)
        if first.text == r"\{" and parts and not any(n.text == r"\dots" for n in first.args[0]):
            values = [value for part in parts for value in self.values(part, at)]
            return connect("or", *(app("==", member, value) for value in values))
        if first.name == "R_bb" and (sign := _HALF_LINES.get(source(nodes[1:]))):
            return app(sign, member, number(0))
        if first.name in ("R_bb", "Z_bb") and source(nodes[1:]) in ("_{+}", "^{+}"):
            whole = ", and list it under integers" * (first.name == "Z_bb")
            raise NotAlgebra(f"this set may or may not hold 0: write > 0 or >= 0{whole}", at)
        if first.name in ("R_bb", "Z_bb", "N_bb"):
            advice = {
                "R_bb": "variables are real already; declare a vector with the given 'vector w'",
                "Z_bb": "list integer variables under integers, and give any bound",
                "N_bb": "list integer variables under integers, and give their least value",
            }
            raise NotAlgebra(rf"leave out this \in: {advice[first.name]}", at)
        return app("in", member, self.domain(nodes, at))

    def values(self, nodes: Nodes, at: int) -> list[Term]:
        if nodes and nodes[0].text == r"\pm":
            return [app("neg", value := self.read(nodes[1:], at)), value]
        return [self.read(nodes, at)]

    def domain(self, nodes: Nodes, at: int) -> Term:
        if not nodes:
            raise Unreadable("a set is missing here", at)
        first = nodes[0]
        if source(nodes) in (r"\mathbb{R}", r"\mathbf{R}", r"\R"):
            return app("Reals")
        if source(nodes) == r"\mathbb{Z}":
            return app("range", app("neg", INFINITY), INFINITY)
        if first.name == "N_bb":
            raise NotAlgebra(r"\mathbb{N} may start at 0 or 1: write n \ge 0 or n \ge 1", first.at)
        if len(nodes) == 1 and first.closer and first.text in ("[", r"\{"):
            parts = grouping.split(first.args[0], [","])[0]
            if first.closer == "]" and len(parts) == 1 and not rows.has_dots(parts[0]):
                return app("range", number(1), self.read(parts[0], at))
            if rows.has_dots(first.args[0]):
                return self.dotted(first.args[0], at)
            if first.closer == "]" and len(parts) == 2:
                return app("interval", *(self.read(part, at) for part in parts))
        elif rows.has_dots(nodes):
            return self.dotted(nodes, at)
        elif first.name and isinstance(name := self.read(nodes, at), Var):
            return Var(self.set_name(name.name))
        problem = r"write a declared set, [n], \{1, \dots, n\} or [a, b]"
        raise NotAlgebra(f"{source(nodes)} is no domain: {problem}", first.at)

    def dotted(self, nodes: Nodes, at: int) -> Term:
        r"""The range `1, 2, \dots, n`."""
        sides = grouping.split(nodes, [r"\dots"])[0]
        first, last = (
            [part for part in grouping.split(side, [","])[0] if part] for side in sides[:2]
        )
        firsts = [source(part) for part in first]
        counts = all(
            b == f"{a}+1" or (a.isdigit() and b == str(int(a) + 1)) for a, b in pairwise(firsts)
        )
        if len(sides) > 2 or not first or len(last) > 1 or not counts:
            raise NotAlgebra(r"write a range as 1, \dots, n", at)
        return app("range", self.read(first[0], at), self.read(last[0], at) if last else INFINITY)

    def quantified(self, row: Nodes, commas: bool) -> Term:
        kind, rest = QUANTIFIERS[row[0].text], row[1:]
        end = rows.end_of_head(rest)
        clauses = self.clauses(rows.trimmed(rest[:end]), kind, row[0].at)
        with self.binding([clause.variable for clause in clauses]):
            return bound(kind, clauses, self.condition(rest[end:], row[0].at, commas))

    def quantified_after(self, body: Nodes, tail: Nodes, commas: bool) -> Term:
        heads, marks = grouping.split(tail, list(QUANTIFIERS))
        if len({mark.text for mark in marks}) > 1:
            raise NotAlgebra(
                "the order of these quantifiers is unclear: put them first", tail[0].at
            )
        kind = QUANTIFIERS[marks[0].text]
        clauses = [
            c for head in heads[1:] for c in self.clauses(rows.trimmed(head), kind, tail[0].at)
        ]
        with self.binding([clause.variable for clause in clauses]):
            return bound(kind, clauses, self.condition(body, tail[0].at, commas))

    def limits(self, head: Node, scripts: dict[str, Node], kind: str) -> list[Clause]:
        """What the scripts of a big operator bind."""
        for script in scripts.values():
            if script.fault and not self.forgiving:
                raise NotAlgebra(script.fault, script.at)
        below = scripts["_"].args[0] if "_" in scripts else ()
        top = self.read(scripts["^"].args[0], head.at) if "^" in scripts else None
        if len(below) == 2 and below[0].text == r"\substack" and below[1].args:
            below = tuple(n._replace(text=":") if n.text == r"\\" else n for n in below[1].args[0])
        if not below:
            raise NotAlgebra(
                rf"{head.text} needs both ends, as in {head.text}_{{i=1}}^{{n}}", head.at
            )
        return self.clauses(below, kind, head.at, top)

    def clauses(self, nodes: Nodes, kind: str, at: int, top: Term | None = None) -> list[Clause]:
        r"""Read `i = 1`, `i, j \in D`, `1 \le i < j \le n` and their like, with any filter."""
        head, *filters = grouping.split(with_phrases(nodes), [":"])[0]
        first, *more = rows.phrases(head)
        clauses = self.clause(first, kind, at, top)
        for phrase in more:
            if top is None and rows.binds_anew(phrase, [clause.variable for clause in clauses]):
                clauses += self.clause(phrase, kind, at, None)
            else:
                filters.append(phrase)
        with self.binding([clause.variable for clause in clauses]):
            conditions = [self.condition(part, at, commas=True) for part in filters]
        conditions += [clauses[-1].filter] if clauses[-1].filter else []
        clauses[-1] = clauses[-1]._replace(
            filter=connect("and", *conditions) if conditions else None
        )
        return clauses

    def clause(self, nodes: Nodes, kind: str, at: int, top: Term | None) -> list[Clause]:
        parts, marks = grouping.split(nodes, [*SIGNS, r"\in", r"\subseteq"])
        signs = [mark.text for mark in marks]
        if len(signs) > 1 and set(signs) <= {"<", "<="} and top is None:
            return self.between(parts, signs, kind, at)
        names = self.names(parts[0], at)
        domain: Term
        if signs == ["=="] and top is not None:
            domain = app("range", self.read(parts[1], at), top)
        elif top is not None or len(signs) > 1 or signs == ["!="]:
            raise NotAlgebra(r"a binder needs both ends, as in \sum_{i=1}^{n}, or a set", at)
        elif (
            signs == [r"\in"]
            and len(parts[1]) == 1
            and "(" in parts[1][0].text + parts[1][0].closer.replace(")", "(")
        ):
            return [Clause(n, app("Reals"), self.member(Var(n), parts[1], at)) for n in names]
        elif signs == [r"\in"] or (signs == ["=="] and rows.has_dots(parts[1])):
            domain = self.domain(parts[1], at)
        elif signs == [r"\subseteq"]:
            domain = app("subsets", self.domain(parts[1], at))
        elif not signs and self.allows_open_domains:
            domain = OPEN_DOMAIN
        elif signs in ([">"], [">="]) and all(self.counts(name, kind, "ijmn") for name in names):
            # A sum of a_j over j > i may end where the sequence does.
            is_tail = kind in ("sum", "prod") and any(node.name for node in walk(parts[1]))
            if is_tail and names[0] in self.declared.counters:
                raise NotAlgebra(rf"{names[0]} needs both ends, of which one may be \infty", at)
            domain = app(
                "range", sums.first_above(self.read(parts[1], at), signs[0] == ">"), INFINITY
            )
        elif (
            signs
            and signs != ["=="]
            and not any(self.counts(name, kind, "dijkmnNT") for name in names)
        ):
            end = self.read(parts[1], at)
            return [Clause(name, app("Reals"), app(signs[0], Var(name), end)) for name in names]
        else:
            raise NotAlgebra(rf"{names[0]} needs both ends, as in 1 \le {names[0]} \le n", at)
        return [Clause(name, domain) for name in names]

    def between(self, parts: list[Nodes], signs: list[str], kind: str, at: int) -> list[Clause]:
        low, high = self.read(parts[0], at), self.read(parts[-1], at)
        clauses = []
        for part, sign in zip(parts[1:-1], signs, strict=False):
            for name in (names := self.names(part, at)):
                if self.counts(name, kind):
                    start = sums.first_above(low, sign == "<")
                    end = sums.last_below(high, signs[-1] == "<")
                    clauses.append(Clause(name, app("range", start, end)))
                elif sign == signs[-1] == "<=":
                    clauses.append(Clause(name, app("interval", low, high)))
                else:
                    inside = app("and", app(sign, low, Var(name)), app(signs[-1], Var(name), high))
                    clauses.append(Clause(name, app("Reals"), inside))
            if len(names) > 1 and len(parts) > 3:
                raise NotAlgebra("give each of these indices a range of its own", at)
            low = Var(names[0])
        return clauses

    def names(self, nodes: Nodes, at: int) -> list[str]:
        names = []
        for part in grouping.split(nodes, [","])[0]:
            cursor = Cursor(part, at)
            if not cursor.ahead().name or (name := self.name(cursor)) in ("e", "pi") or cursor.next:
                raise NotAlgebra("the index of a binder must be a name, and not e or π", at)
            if (
                any(node.name.endswith(("_bf", "_vec")) for node in walk(part))
                or name in self.vectors
            ):
                raise NotAlgebra("a binder cannot range over vectors", at)
            names.append(name)
        return names

    def counts(self, name: str, kind: str, letters: str = "ijkmn") -> bool:
        """Whether a variable with bounds takes only the integers within them."""
        return kind in ("sum", "prod") or name in (*self.declared.counters, *letters)
