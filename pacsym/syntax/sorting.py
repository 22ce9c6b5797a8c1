"""The check of a statement's sorts, with the part at fault shown in its message."""

from __future__ import annotations

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.sorts import Signature, SortError, signature
from pacsym.kernel.language.terms import Statement
from pacsym.syntax.plain import to_plain

_LONGEST_PART = 120


def checked_signature(statement: Statement) -> Signature:
    try:
        return signature(statement)
    except SortError as error:
        raise InputError(described(error)) from None


def described(error: SortError) -> str:
    part = "" if error.term is None else to_plain(error.term)
    part = part if len(part) <= _LONGEST_PART else f"{part[:_LONGEST_PART]}..."
    # A definition's parameters are primed inside the kernel.
    return (f"in {part}: {error}" if part else str(error)).replace("' under E", " under E")
