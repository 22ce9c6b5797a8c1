r"""Declarations whose names or bodies are in LaTeX or Unicode, such as `let \psi(u) = u^2`."""

from __future__ import annotations

import re

from pacsym.kernel.errors import InputError
from pacsym.kernel.language import parser
from pacsym.kernel.language.terms import Formula, Term, Var, app, number, variables
from pacsym.syntax.declared import Declared
from pacsym.syntax.latex.reader import parse_latex, read_latex

_CAPITALS = Declared(vectors=frozenset("ABCDFGHIJKLMNOQRSTUVWXYZ"))


def read_declaration(text: str, declared: Declared | None) -> Formula:
    """With nothing declared yet, only the names are read, and 0 stands for any term."""
    word, rest = text.split(None, 1)
    rest = rest.replace("$", " ")

    def term(part: str) -> Term:
        line = number(0) if declared is None else read_latex(part, declared)
        return line.condition if isinstance(line, Formula) else line

    if word == "let":
        head, body = _halves(rest, r":?=|\\coloneqq|≔", "let h(u) = ...")
        return Formula.of(app(word, _head(head, body), term(body)))
    if word == "lipschitz":
        name, constant = _halves(rest, r"\bwith\b", "lipschitz f with K")
        return Formula.of(app(word, _name(name), term(constant)))
    names = _halves(rest, r"\\sim|[~∼]", "iid X ~ Z") if word == "iid" else rest.split(",")
    return Formula.of(app(word, *map(_name, names)))


def _halves(text: str, between: str, form: str) -> list[str]:
    if len(parts := re.split(between, text, maxsplit=1)) != 2:
        raise InputError(f"write this declaration as: {form}")
    return parts


def _name(text: str) -> Var:
    text = text.strip()
    if text.isascii() and text.isidentifier():
        return Var(parser.parse_name(text))
    # A bold capital is refused as a matrix until it is declared, as it is being now.
    if not isinstance(name := parse_latex(text, None if "_" in text else _CAPITALS), Var):
        raise InputError(f"{text!r} is not a name: declare each name alone, with no index")
    return name


def _head(head: str, body: str) -> Term:
    head = re.sub(r"\\(left|right)\b", "", head).strip()
    if found := re.fullmatch(r"(.+?)([(\[])([^()]*)[)\]]", head):
        op = "call" if found[2] == "(" else "entry"
        return app(op, _name(found[1]), *map(_name, re.split("[,;]", found[3])))
    name = _name(head)
    stem, _, index = name.name.rpartition("_")
    # `let S_n = ...` defines S for every n, if n is in its body.
    if stem and len(index) == 1 and index.islower():
        try:
            line = parse_latex(body)
        except InputError:
            is_used = bool(re.search(rf"(?<![\\A-Za-z]){index}(?![A-Za-z])", body))
        else:
            is_used = index in variables(line.condition if isinstance(line, Formula) else line)
        if is_used:
            return app("entry", Var(stem), Var(index))
    return name
