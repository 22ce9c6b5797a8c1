"""Read a side of a relation with all its structure, whatever the document has in it.

`check` refuses what it cannot be sure of. A document cannot be asked, so here every subscript is an
index, and whatever has no meaning in the language is an unknown function of its parts.
"""

from __future__ import annotations

import re
from itertools import pairwise

from pacsym.audit.extract import structure
from pacsym.audit.extract.dots import DOTS, without_dots
from pacsym.audit.extract.lenient_symbols import LenientSymbols
from pacsym.audit.extract.notation import Notation
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import App, Bind, Term, Var, app, number, substitute, variables
from pacsym.syntax.indices import OPEN_DOMAIN
from pacsym.syntax.latex import grouping
from pacsym.syntax.latex.conditions import Clause, is_condition
from pacsym.syntax.latex.cursor import Cursor, mark
from pacsym.syntax.latex.grammar import ROUND
from pacsym.syntax.latex.reader import readings
from pacsym.syntax.latex.survey import bound_names, mentions
from pacsym.syntax.latex.tokens import Node, Nodes, NotAlgebra, Unreadable
from pacsym.syntax.latex.tree import source, walk
from pacsym.syntax.latex.vocabulary import FOREIGN_WORDS

_LONGEST_SIDE = 400
_ENDS = ("", "+", "-")
_FUNCTIONALS = {"lim": "limit", "argmin": "argmin", "argmax": "argmax", "inf": "inf"}
_DIFFERENTIALS = ("d", r"\differential", r"\partial")


def read_side(notation: Notation, side: Nodes, at: int) -> list[Term]:
    """Every reading of the side."""
    if len(side) > _LONGEST_SIDE:
        raise NotAlgebra("the formula is too long", at)
    if any(node.text == r"\matrix" for node in walk(side)):
        raise NotAlgebra("matrices and cases that are written out are not read", at)
    try:
        return readings(lambda choose: _Lenient(choose, notation).read(side, at))
    except Unreadable:
        raise
    except InputError as error:
        raise Unreadable(str(error), at) from None


class _Lenient(LenientSymbols):
    allows_open_domains = True

    def term(self, nodes: Nodes, at: int) -> Term:
        term = super().term(self.with_brackets(nodes), at)
        if not any(node.text == r"\dots" for node in nodes):
            return term
        if (closed := without_dots(term, self.choose)) is None:
            raise NotAlgebra("no rule was found that the dots follow", at)
        return closed

    def with_brackets(self, nodes: Nodes) -> Nodes:
        """`F |_a^b` as `[F]_a^b`, where F is the last product or all that stands before the bar."""
        for place, node in enumerate(nodes[:-2]):
            is_bar = node.text in ("|", r"\rvert") and not node.closer
            if is_bar and place and {nodes[place + 1].text, nodes[place + 2].text} == {"_", "^"}:
                is_norm = sum(other.text == "|" for other in nodes[:place]) % 2
                signs = [k for k in range(1, place) if nodes[k].text in ("+", "-")]
                if not is_norm:
                    start = signs[-1] + 1 if signs and not self.choose(2) else 0
                    bracket = Node("[", nodes[start].at, (nodes[start:place],), "]")
                    return (*nodes[:start], bracket, *self.with_brackets(nodes[place + 1 :]))
        return nodes

    def between_limits(self, row: Cursor) -> Term:
        """`[F]_a^b`, in the variable that is named, or that its chain integrates over."""
        node, scripts = row.take(), row.scripts()
        body = self.term(node.args[0], node.at)
        ends = [grouping.split(scripts[side].args[0], ["=="])[0] for side in "^_"]
        named = {end[0][0].name for end in ends if len(end) == 2 and len(end[0]) == 1}
        free = set(variables(body))
        names = named or (free if len(free) == 1 else free & self.notation.local.differentials)
        if len(names) != 1 or structure.has(body, "derivative"):
            raise NotAlgebra("it is not clear which letter takes these limits", node.at)
        (name,) = names
        values = [
            app("limit", Bind("set", name, end, None, body).term)
            if structure.has(end, "oo")
            else substitute(body, {name: end})
            for end in (self.term(parts[-1], node.at) for parts in ends)
        ]
        return app("group", app("sub", *values))

    def primary(self, row: Cursor) -> Term:
        node = row.ahead()
        word = _word(node)
        scripts = {part.text for part in (row.ahead(1), row.ahead(2)) if part.args}
        if node.closer and node.text in ("[", "(") and scripts == {"_", "^"}:
            is_bounded = node.text == "[" and self.notation.local.differentials
            if is_bounded or any(n.text == "==" for k in (1, 2) for n in row.ahead(k).args[0]):
                return self.between_limits(row)
        if node.text == r"\dots":
            while row.next == r"\dots":
                row.take()
            return DOTS
        if node.text == r"\underline" and re.fullmatch(r"\{?[A-Za-z]\}?", source([row.ahead(1)])):
            letter = source([row.ahead(1)]).strip("{}")
            row.take()
            row.nodes = _with(row, Node(letter, node.at, name=f"{letter}_under"))
            return self.symbol(row)
        if word in _FUNCTIONALS or word == "arg":
            return self.functional(row)
        if (
            node.text == r"\langle"
            and node.closer
            and not any(n.text in ",|" for n in node.args[0])
        ):
            return self.angled_mean(row)
        if node.text in (r"\nabla", r"\partial"):
            return self.gradient(row)
        if node.text == r"\frac" and (term := self.derivative(row)):
            return term
        is_ones = node.text in (r"\mathbf", r"\vec") and list(map(source, node.args)) == ["1"]
        if is_ones and not any(map(is_condition, row.ahead(1).args)):
            row.take()
            return Var("ones_bf")
        if not node.name and word and node.text not in (r"\Pr", r"\Var", r"\Cov", r"\Prob"):
            row.nodes = _with(row, node._replace(name=word))
        return super().primary(row)

    def takes_next_term(self, row: Cursor, names: list[str], is_open_ended: bool) -> bool:
        r"""After `\min_w`, a `w_t` may be an entry of w, or another thing."""
        rest = list(walk(row.nodes[row.position :]))
        pairs = pairwise([*rest, rest[0]])
        is_bare = any(node.name in names and after.text != "_" for node, after in pairs)
        if mentions(rest, names) and not is_bare:
            return bool(self.choose(2))
        return super().takes_next_term(row, names, is_open_ended)

    def angled_mean(self, row: Cursor) -> Term:
        node, scripts = row.take(), row.scripts()
        term = app("E", self.term(node.args[0], node.at))
        if "_" in scripts:
            term = app("E_over", *term.args, self.unknown("law", scripts["_"].args[0]))
        return self.power(term, scripts["^"], row) if "^" in scripts else term

    def gradient(self, row: Cursor) -> Term:
        start = row.position
        row.take()
        scripts = row.scripts()
        if not row.ahead().name:
            raise NotAlgebra("only the gradient of a named function is read", row.ahead(-1).at)
        kind = "hessian" if "^" in scripts else "gradient"
        marked = [self.unknown("index", row.since(start))] if scripts else []
        term = self.symbol(row)
        wrapper = term if isinstance(term, App) and term.op == "transpose" else None
        inner = wrapper.args[0] if wrapper else term
        if not (name := structure.head(inner)):
            return self.unknown(kind, row.since(start))
        inner = app("call", Var(f"{kind}_{name}"), *structure.arguments(inner), *marked)
        return app("transpose", inner) if wrapper else inner

    def derivative(self, row: Cursor) -> Term | None:
        r"""`\frac{d}{dx} t`, `\frac{\partial t}{\partial x}`, and those of second order."""
        node = row.ahead()
        top, bottom = node.args if len(node.args) == 2 else ((), ())
        if not (top and len(bottom) > 1 and {top[0].text, bottom[0].text} <= {*_DIFFERENTIALS}):
            return None
        if not bottom[1].name or (bottom[0].text == "d" and grouping.is_sum(bottom)):
            return None
        row.take()
        top = top[2:] if top[1:2] and top[1].text == "^" else top[1:]
        term = self.term(top, node.at) if top else self.product(row)
        for part in grouping.split(bottom, _DIFFERENTIALS)[0][1:]:
            match self.term(part, node.at):
                case App("pow", (variable, order)) if order == number(2):
                    term = app("derivative", app("derivative", term, variable), variable)
                case variable:
                    term = app("derivative", term, variable)
        return app("group", term)

    def functional(self, row: Cursor) -> Term:
        head = row.take()
        word = _word(head) + (row.take().text[1:] if _word(head) == "arg" else "")
        below = row.scripts().get("_", Node("", head.at, ((),))).args[0]
        parts, arrows = grouping.split(below, [r"\to", r"\rightarrow"])
        if word not in _FUNCTIONALS or not (names := bound_names(parts[0])):
            raise NotAlgebra(f"it is not said over what {source([head])} runs", head.at)
        domain = (
            self.argument_or_unknown(parts[1], head.at) if arrows else self.unknown("set", below)
        )
        with self.binding(names):
            body = self.reach(row, names, "sum")
            while row.next in ("+", "-") and self.takes_next_term(row, names, False):
                body = app("add" if row.take().text == "+" else "sub", body, self.product(row))
        for name in reversed(names):
            body = Bind("set", name, domain, None, body).term
        return app("group", app(_FUNCTIONALS[word], body))

    def integral(self, row: Cursor) -> Term:
        start = row.position
        head, scripts = row.take(), row.scripts()
        if len(scripts) < 2:
            zero = (Node("0", head.at),)
            ends = (Node(side, head.at, (zero,)) for side in "_^")
            limits = row.since(start)
            row.nodes = (*row.nodes[: start + 1], *ends, *row.nodes[row.position :])
        row.position = start
        term = super().integral(row)
        if len(scripts) < 2 and isinstance(term, App):
            return app("some_integral", app("set", *term.args[:2], self.unknown("set", limits)))
        return term

    def names(self, nodes: Nodes, at: int) -> list[str]:
        names = []
        for part in grouping.split(nodes, [","])[0]:
            if not (part and part[0].name and all(map(mark, part[1:]))):
                raise NotAlgebra(f"{source(nodes)} is not read as a bound variable", at)
            names.append(part[0].name + "".join(map(mark, part[1:])))
        return names

    def limits(self, head: Node, scripts: dict[str, Node], kind: str) -> list[Clause]:
        try:
            clauses = super().limits(head, scripts, kind)
            if any(structure.has(clause.domain, "Reals", "interval") for clause in clauses):
                raise NotAlgebra("the reals are taken for some set", head.at)
        except NotAlgebra:
            below = scripts["_"].args[0] if "_" in scripts else ()
            pair = below[0].args[0] if below and below[0].closer == ")" else ()
            names = self.names(
                pair or grouping.split(below, [r"\in", "==", ":", "<", "!="])[0][0], 0
            )
            written = (*below, *(scripts["^"].args[0] if "^" in scripts else ()))
            with self.binding(names):
                outer = [Var(n.name) for n in walk(written) if n.name and n.name not in names]
            domain = app("call", self.notation.symbol("set", written), *outer)
            return [Clause(name, domain) for name in names]
        return [
            clause._replace(domain=_values_of(clause.variable))
            if clause.domain == OPEN_DOMAIN
            else clause
            for clause in clauses
        ]

    def moment_at(self, row: Cursor) -> str:
        node = row.ahead()
        if node.name not in ("E", "P", "V"):
            return super().moment_at(row)
        after = row.ahead(2 if row.ahead(1).text == "_" else 1)
        inside = after.args[0] if after.closer and after.text in ROUND else ()
        if node.name == "P":
            return "Pr" if inside and is_condition(inside) else ""
        is_mean = after.text == "[" or any(
            part.name in ("X", "Y", "Z") or self.notation.is_a(part.name, "random")
            for part in walk(inside)
        )
        return "E" if inside and is_mean and node.name == "E" else ""

    def moment(self, row: Cursor, op: str) -> Term:
        start = row.position
        head, scripts = row.take(), row.scripts()
        node = row.ahead()
        while node.closer == "}" and len(node.args[0]) == 1 and node.args[0][0].closer:
            node = node.args[0][0]
        inside = node.args[0] if node.closer and node.text in (*ROUND, "{") else None
        if row.next in _ENDS or (inside is None and op in ("Pr", "Cov")):
            raise NotAlgebra(f"{source([head])} has no argument", head.at)
        raised = (
            scripts.pop("^") if "^" in scripts and source(scripts["^"].args[0]) == "2" else None
        )
        label = self.unknown("law", tuple(scripts.values())) if scripts else None
        if inside is None or (op == "E" and len(self.sides(node)) == 1):
            term = app(op, self.averaged(row, node if inside else None))
        else:
            row.take()
            try:
                term = self.bracketed_moment(op, node, label)
            except Unreadable:
                return self.unknown(op, row.since(start))
        if label and isinstance(term, App) and term.op != "E_given":
            if f"{op}_over" not in structure.QUALIFIED or len(term.args) > 1:
                return self.unknown(op, row.since(start))
            term = app(f"{op}_over", *term.args, label)
        return self.power(term, raised, row) if raised else term

    def bracketed_moment(self, op: str, bracket: Node, label: Term | None) -> App:
        body, *given = self.sides(bracket)
        if op == "Pr":
            return App(op, tuple(self.event(part, bracket.at) for part in (body, *given)))
        if op == "E":
            condition = self.unknown("condition", given[0])
            return app(
                "E_given",
                self.term(body, bracket.at),
                app("add", label, condition) if label else condition,
            )
        parts = self.arguments(bracket, [","])
        if given or len(parts) != 1 + (op == "Cov"):
            raise NotAlgebra("only a plain variance or covariance is read", bracket.at)
        return App(op, tuple(parts))

    def event(self, nodes: Nodes, at: int) -> Term:
        try:
            return self.condition(nodes, at, commas=True)
        except Unreadable:
            return self.unknown("event", nodes)

    def averaged(self, row: Cursor, bracket: Node | None) -> Term:
        if bracket is None:
            body = self.factor(row)
            while row.next not in _ENDS and not self.moment_at(row) and not self.choose(2):
                body = self.extend(body, row)
            return body
        row.take()
        term: Term = app("group", self.term(bracket.args[0], bracket.at))
        is_loose = bracket.text == "(" or grouping.is_sum(bracket.args[0])
        if row.next == "^" and is_loose and self.choose(2):
            return self.postfix(term, row)
        rest = grouping.split(row.nodes[row.position :], ["+", "-"])[0][0]
        if bracket.text == row.next == "(" and mentions(rest, [*"XYZ"]) and self.choose(2):
            return app("mul", term, self.factor(row))
        return term


def _word(node: Node) -> str:
    r"""The word of `\lim`, `\det`, `\text{regret}` or `\operatorname{arg\,min}`."""
    if node.text in (r"\text", r"\mathrm") and node.args:
        typed = "".join(token.text for token in walk(node.args[0]))
        typed = re.sub(r"\\(text|math)[a-z]+", "", typed)
        is_formula = re.search(r"\\[a-z]|[(^+=]", typed)
        return "" if is_formula else "".join(re.findall("[A-Za-z]+", typed))
    word = node.text[1:]
    is_connective = word in ("and", "or", "for", "if", "mod", "sum", "sup", "sin", "cos", "tan")
    return word if word in FOREIGN_WORDS and not is_connective and word != "arctan" else ""


def _values_of(index: str) -> Var:
    """The domain of a binder that names none. The usual indices share one."""
    letter = index.partition("_")[0]
    return Var("indices" if letter in ("i", "j", "k", "l") else f"{letter}_values")


def _with(row: Cursor, node: Node) -> Nodes:
    return (*row.nodes[: row.position], node, *row.nodes[row.position + 1 :])
