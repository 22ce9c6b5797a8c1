"""The points of a finding, in LaTeX."""

from __future__ import annotations

from collections.abc import Mapping

from pacsym.audit.findings import Finding
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_term
from pacsym.syntax.latex.names import name_to_latex
from pacsym.syntax.latex.printer import to_latex


def equations(point: Mapping[str, str] | None, step: Finding) -> list[str]:
    return [f"{_name(name, step)} = {_value(value)}" for name, value in (point or {}).items()]


def _name(name: str, step: Finding) -> str:
    return step.symbols.get(name) or (name_to_latex(name) if name.isidentifier() else _value(name))


def _value(plain: str) -> str:
    try:
        return to_latex(parse_term(plain))
    except InputError:  # A vector or a distribution, which is already written to be read.
        return rf"\text{{{plain.replace('{', '(').replace('}', ')')}}}"
