"""The whole language of claims: binders, integrals, expectations and probabilities."""

from __future__ import annotations

import re
from itertools import pairwise

from pacsym.kernel.language.terms import INFINITY, SIGNS, App, Term, Var, app, number, variables
from pacsym.syntax.latex import grouping, sums
from pacsym.syntax.latex.conditions import Conditions, bound
from pacsym.syntax.latex.cursor import Cursor
from pacsym.syntax.latex.grammar import ROUND
from pacsym.syntax.latex.rows import LOGIC, is_condition
from pacsym.syntax.latex.survey import BIG_OPERATORS, big_operator, light, mentions, with_phrases
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import source, walk

_MOMENTS = {
    **dict.fromkeys(("E_bb", "E_bf", r"\E", r"\Ex"), "E"),
    **dict.fromkeys(("P_bb", "P_bf", r"\Pr", r"\Prob", r"\P"), "Pr"),
    **dict.fromkeys(("V_bb", r"\Var", "var"), "Var"),
    **dict.fromkeys((r"\Cov", "cov"), "Cov"),
}
_ENDS = ("", "+", "-")
_CONTINUOUS = ("Reals", "interval")
_JOINTS = ("*", r"\times", "/")
_INDICATOR = re.compile(r"\\math(bb|bf)\{[1I]\}")


class WideGrammar(Conditions):
    def primary(self, row: Cursor) -> Term:
        if row.position < len(row.nodes):
            if kind := big_operator(row.nodes, row.position):
                return self.binder(row, kind)
            if term := self.extreme(row):
                return term
            if op := self.moment_at(row):
                return self.moment(row, op)
            if term := self.indicator(row) or self.count(row):
                return term
        return self.integral(row) if row.next == r"\int" else super().primary(row)

    def binder(self, row: Cursor, kind: str) -> Term:
        before, head = row.nodes[: row.position], row.take()
        scripts = row.scripts()
        clauses = self.limits(head, scripts, kind)
        is_open_ended = kind == "sum" and not _is_mean(before, scripts)
        names = [clause.variable for clause in clauses]
        is_real = any(isinstance(c.domain, App) and c.domain.op in _CONTINUOUS for c in clauses)
        if is_real and kind in ("maximum", "minimum"):
            problem = rf"{head.text} takes a finite set: over real numbers write \sup or \inf"
            raise NotAlgebra(problem, head.at)
        with self.binding(names):
            body = self.reach(row, names, kind)
            while row.next in ("+", "-") and self.takes_next_term(row, names, is_open_ended):
                body = app("add" if row.take().text == "+" else "sub", body, self.product(row))
        if head.text == r"\inf":
            return app("group", app("neg", bound(kind, clauses, app("neg", body))))
        return bound(kind, clauses, body)

    def extreme(self, row: Cursor) -> Term | None:
        r"""`\max\{a_i : i \in D\}`."""
        head, braces = row.ahead(), row.ahead(1)
        if head.text not in (r"\max", r"\min", r"\sup") or braces.closer != r"\}":
            return None
        body, *rest = grouping.split(braces.args[0], [":"])[0]
        if len(rest) != 1:
            return None
        row.position += 2
        clauses = self.clauses(rest[0], kind := BIG_OPERATORS[head.text], head.at)
        with self.binding([clause.variable for clause in clauses]):
            return bound(kind, clauses, self.term(body, head.at))

    def reach(self, row: Cursor, names: list[str], kind: str) -> Term:
        """The factors under a binder. Only a sum is the same with a constant one in or out."""
        body = self.signed(row)
        while row.next not in _ENDS:
            rest = grouping.split(row.nodes[row.position :], ["+", "-"])[0][0]
            is_binder = big_operator(rest, row.next in _JOINTS and len(rest) > 1)
            if not mentions(rest, names) and (is_binder or (kind != "sum" and not self.choose(2))):
                break
            body = self.extend(body, row)
        return body

    def takes_next_term(self, row: Cursor, names: list[str], is_open_ended: bool) -> bool:
        """Whether the term after a plus or minus is still under the binder."""
        later = grouping.split(row.nodes[row.position + 1 :], ["+", "-"])[0]
        for place, term in enumerate(later):
            if mentions(term, names):
                return True
            if is_open_ended and (sums.has_binder(term) or _has_big_operator(term)):
                return bool(place and self.choose(2))
        return is_open_ended and bool(self.choose(2))

    def count(self, row: Cursor) -> Term | None:
        r"""`\#H`, or the size of `\{i \in D : p\}`."""
        node, is_hash = row.ahead(), row.next == r"\#"
        inside = (
            (row.ahead(1),)
            if is_hash
            else node.args[0]
            if node.text == r"\lvert" and node.args
            else ()
        )
        if len(inside) == 1 and inside[0].text == r"\{" and inside[0].closer:
            row.position += 1 + is_hash
            nodes = list(inside[0].args[0])
            cut = next((p for p, part in enumerate(nodes) if part.text in (":", "|")), None)
            if cut is None:
                return app("card", self.domain(inside, node.at))
            nodes[cut] = nodes[cut]._replace(text=":")
            return bound("sum", self.clauses(tuple(nodes), "sum", node.at), number(1))
        if is_hash:
            row.position += 2
            return app("card", self.domain(inside, node.at))
        return None

    def integral(self, row: Cursor) -> Term:
        head, scripts = row.take(), row.scripts()
        ends: list[Term] = [app("neg", INFINITY), INFINITY]
        if len(scripts) == 2:
            ends = [self.argument(scripts[side]) for side in "_^"]
        elif "_" not in scripts or source(scripts["_"].args[0]) != r"\mathbb{R}":
            raise NotAlgebra(r"an integral needs both limits, as in \int_0^1", head.at)
        rest = row.nodes[row.position :]
        body, variable, length = _integrand(rest, head)
        row.position += length
        (name,) = self.names(variable, head.at)
        after = grouping.split(row.nodes[row.position :], ["+", "-", r"\int"])[0][0]
        if row.next in ("(", "^") or (mentions(after, [name]) and name not in variables(*ends)):
            advice = rf"end it with d{name}, and put \cdot before a factor outside it"
            raise NotAlgebra(f"it is unclear where this integral ends: {advice}", row.ahead().at)
        with self.binding([name]):
            return app(
                "integral", self.term(body, head.at) if body else number(1), Var(name), *ends
            )

    def moment_at(self, row: Cursor) -> str:
        """The expectation, probability, variance or covariance that starts here, if one does."""
        node, after, random = row.ahead(), row.ahead(1), self.declared.random
        if op := _MOMENTS.get(node.name or node.text):
            is_word = node.name in ("var", "cov") and not after.closer
            return "" if is_word or node.name in self.declared.names else op
        if node.name not in ("E", "P") or node.name in {*self.declared.names, *self.indices}:
            return ""
        if after.text == "_":
            after = row.ahead(2)
        inside = after.args[0] if after.closer and after.text in ROUND else ()
        if node.name == "P":
            is_event = mentions(inside, self.declared.events) or is_condition(inside)
            return "Pr" if is_event and inside else ""
        if after.text == "[" or mentions(inside, random):
            return "E"
        rest = grouping.split(row.nodes[row.position + 1 :], ["+", "-", *_JOINTS])[0][0]
        return "E" if mentions(rest, random) and self.choose(2) else ""

    def moment(self, row: Cursor, op: str) -> Term:
        head, scripts = row.take(), row.scripts()
        node = row.ahead()
        while node.closer == "}" and len(node.args[0]) == 1 and node.args[0][0].closer:
            node = node.args[0][0]
        is_bracketed = bool(node.closer) and node.text in (*ROUND, "{")
        if row.next in _ENDS or (op in ("Pr", "Cov") and not is_bracketed):
            raise NotAlgebra(f"{source([head])} is not a number: it needs an argument", head.at)
        if op == "Pr":
            row.take()
            term = app(op, *(self.condition(part, node.at, True) for part in self.sides(node)))
        elif is_bracketed and sum(part.text == "|" for part in node.args[0]) % 2:
            advice = "write E[X*ind(A)]/Pr[A] for an event A"
            raise NotAlgebra(f"only a probability can be conditional: {advice}", node.at)
        elif op == "Cov":
            row.take()
            if len(args := self.arguments(node, [",", ";"])) != 2:
                raise Unreadable("a covariance has two arguments", node.at)
            term = App(op, tuple(args))
        else:
            term = app(op, self.averaged(row, node if is_bracketed else None))
        if "_" in scripts:
            self.check_subscript(term, scripts["_"])
        return app("pow", term, self.argument(scripts["^"])) if "^" in scripts else term

    def check_subscript(self, term: Term, script: Node) -> None:
        """A subscript may name all that is random. Anything else would change the meaning."""
        random = self.declared.random | self.declared.events
        listed, *law = grouping.split(script.args[0], [r"\sim"])[0]
        named = {light(node.name) for node in listed if node.text != ","}
        inside = set(variables(term))
        is_whole = named <= random and random & inside <= named
        # As in S \sim D^m, where S is a name for all of the outcome.
        is_whole |= bool(law) and not named & (random | inside)
        is_abstract = all(
            part and part[0].name and all(n.text == "^" for n in part[1:]) for part in law
        )
        if not (is_whole and is_abstract) or (law and len(self.declared.laws) > 1):
            problem = "there is one probability space, and E and Pr average over all of it"
            raise NotAlgebra(f"{problem}: leave out the subscript if that is meant", script.at)

    def averaged(self, row: Cursor, bracket: Node | None) -> Term:
        r"""What `\mathbb{E}` applies to: a bracket, or the factors up to the next operator."""
        random = self.declared.random | self.declared.events
        if bracket is not None:
            row.take()
            term: Term = app("group", self.term(bracket.args[0], bracket.at))
            inside = [node for node in bracket.args[0] if node.text != "_"]
            may_raise = grouping.is_sum(inside) or (bracket.text == "(" and len(inside) > 1)
            if row.next == "^" and may_raise and (_is_centred(bracket) or self.choose(2)):
                term = self.postfix(term, row)
            if bracket.text != "(" or not (self.random_follows(row) and self.choose(2)):
                return term
        else:
            term = self.factor(row)
        while self.random_follows(row) or (not random and row.next not in (*_ENDS, *_JOINTS)):
            if self.moment_at(row) or (row.next in _JOINTS and not self.choose(2)):
                break
            term = self.extend(term, row)
        return term

    def random_follows(self, row: Cursor) -> bool:
        """Whether the product goes on with something random, before any other expectation."""
        ahead = Cursor(row.nodes[row.position :], 0)
        while ahead.next not in _ENDS and not _is_moment(ahead.ahead()):
            node = ahead.take()
            parts = [part for row in node.args for part in grouping.split(row, ["+", "-"])[0]]
            random = [part for part in parts if mentions(part, self.declared.random)]
            is_averaged = random and all(_is_moment(part[0]) for part in random)
            if mentions([node], self.declared.random) and not is_averaged:
                return True
            if _INDICATOR.fullmatch(source([node])):
                return True
        return False

    def sides(self, bracket: Node) -> list[Nodes]:
        """The event of a probability, and what it is conditional on."""
        row = with_phrases(bracket.args[0])
        bars = [place for place, node in enumerate(row) if node.text == "|"]
        loose = {*grouping.OPERATORS, *LOGIC, ","}
        cuts = [
            place
            for place in bars[::2]
            if 0 < place < len(row) - 1
            and row[place - 1].text not in loose
            and row[place + 1].text not in {*SIGNS, *grouping.POSTFIX, "+", "*", "/"}
        ]
        if len(bars) % 2 == 0 or not cuts:
            return [row]
        cut = cuts[self.choose(len(cuts))]
        return [row[:cut], row[cut + 1 :]]

    def indicator(self, row: Cursor) -> Term | None:
        node, after = row.ahead(), row.ahead(1)
        is_marked = bool(_INDICATOR.fullmatch(source([node])))
        is_own = node.name in self.declared.names
        if not is_marked and (is_own or (node.text != "1" and node.name not in ("I", "chi"))):
            return None
        inside = after.args[0] if after.args and after.text in (*ROUND, "{", "_") else ()
        is_event = is_condition(inside) or (bool(inside) and inside[0].name in self.declared.events)
        if not (is_event or (is_marked and inside)):
            if is_marked:
                raise NotAlgebra(f"{source([node])} needs its condition in brackets", node.at)
            return None
        row.position += 2
        if (
            after.text == "_"
            and row.next == "("
            and not grouping.is_sum(row.ahead().args[0] if row.ahead().args else ())
        ):
            raise NotAlgebra(r"write the indicator of a set as \mathbb{1}[x \in S]", node.at)
        return app("ind", self.condition(inside, after.at, commas=True))


def _is_mean(before: Nodes, scripts: dict[str, Node]) -> bool:
    r"""Under `\frac1m \sum_{i=1}^m`, a constant adds the same inside the sum as after it."""
    if len(scripts) < 2 or not before or (len(before) > 1 and before[-2].text != "+"):
        return False
    is_weight = source(before[-1:]) == rf"\frac{{1}}{{{source(scripts['^'].args[0])}}}"
    return is_weight and bool(re.fullmatch("[a-z]=1", source(scripts["_"].args[0])))


def _has_big_operator(row: Nodes) -> bool:
    return any(node.text == r"\int" or big_operator(row, place) for place, node in enumerate(row))


def _is_moment(node: Node) -> bool:
    return (node.name or node.text) in (*_MOMENTS, "E", "P")


def _is_centred(bracket: Node) -> bool:
    r"""In `\mathbb{E}(X - \mathbb{E}X)^2` the square is inside, for the mean would be 0."""
    parts, signs = grouping.split(bracket.args[0], ["+", "-"])
    is_difference = [sign.text for sign in signs] == ["-"] and all(parts)
    return is_difference and (_is_moment(parts[1][0]) or parts[1][0].name == "mu")


def _integrand(rest: Nodes, head: Node) -> tuple[Nodes, Nodes, int]:
    """The integrand, the variable, and how many nodes they take with the differential."""
    if rest and rest[0].text == r"\frac" and len(rest[0].args) == 2:
        top, bottom = rest[0].args
        if len(top) > 1 and _is_d(top[-2]) and top[-1].name:
            above = top[:-2] or (Node("1", head.at),)
            return (rest[0]._replace(args=(above, bottom)),), top[-1:], 1
    inner = 0
    for place, node in enumerate(rest[:-1]):
        inner += node.text == r"\int"
        if _is_d(node) and rest[place + 1].name and not _is_d(rest[place + 1]):
            end = place + 2 + (rest[place + 2 : place + 3] != () and rest[place + 2].text in "_'")
            later = grouping.split(rest[end:], [r"\int"])[0][0]
            others = sum(_is_d(a) and b.name == rest[place + 1].name for a, b in pairwise(later))
            if node.name and others:  # A factor d, as in d x \, dx.
                continue
            if inner == 0:
                body = rest[:place]
                return (
                    body[:-1] if body and body[-1].text == "*" else body,
                    rest[place + 1 : end],
                    end,
                )
            inner -= 1
    has_measure = any(_is_d(node) for node in walk(rest))
    advice = "end it with dx, outside any bracket" if has_measure else "end it with dx"
    raise NotAlgebra(f"the integral has no variable: {advice}", head.at)


def _is_d(node: Node) -> bool:
    return node.text in ("d", r"\differential")
