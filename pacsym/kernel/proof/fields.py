"""The fields of a certificate. Reading its statement needs no arithmetic, so it starts quickly."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import declared_functions, parse_formula, parse_name
from pacsym.kernel.language.terms import Statement

FORMATS = (1, 2)
_Type = TypeVar("_Type")


def statement_of(certificate: Mapping[str, Any]) -> Statement:
    version = certificate.get("format")
    if type(version) is not int or version not in FORMATS:
        raise InputError('the certificate\'s "format" is not 1 or 2, those that this release reads')
    declared = declared_functions(each(certificate.get("given"), str, '"given"'))
    formula = partial(parse_formula, declared=declared, format1=version == 1)
    name = partial(parse_name, format1=version == 1)
    return Statement(
        formula(typed(certificate.get("claim"), str, '"claim"')),
        tuple(each(certificate.get("given"), formula, '"given"')),
        tuple(each(certificate.get("integers"), name, '"integers"')),
    )


def typed(value: object, kind: type[_Type], what: str) -> _Type:
    if type(value) is not kind:
        names = {dict: "an object", list: "a list", str: "text", int: "an integer"}
        raise InputError(f"{what} must be {names.get(kind, 'true or false')}")
    return value


def each(values: object, read: Callable[[str], _Type], what: str) -> list[_Type]:
    return [read(typed(item, str, f"each of {what}")) for item in typed(values, list, what)]
