"""Reading and writing users' files. Every failure is an InputError that names the file."""

from __future__ import annotations

import codecs
import json
import os
import re
import sys
from contextlib import nullcontext, suppress
from typing import Any

from pacsym.kernel.errors import InputError

FILE_BYTES = 32 << 20


def _western(stray: Any) -> tuple[str, int]:
    return stray.object[stray.start : stray.end].decode("cp1252", "replace"), stray.end


# Byte by byte, since one stray é must not turn the x² of a UTF-8 file into xÂ².
codecs.register_error("pacsym.western", _western)


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file, or of standard input for "-"."""
    try:
        return load_text(path, FILE_BYTES)
    except InputError as error:
        name = "standard input" if path == "-" else str(path)[:200]
        raise InputError(f"cannot read {name}: {error}") from None


def load_text(path: str | os.PathLike[str], most_bytes: int) -> str:
    """The one place where bytes become text. An InputError gives the cause alone."""
    if path == "-" and sys.stdin is None:
        raise InputError("it is closed")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            content = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise InputError(_cause(error)) from None
    if len(content) > most_bytes:
        raise InputError(f"it is larger than {most_bytes >> 20} MB")
    return plain_line_ends(content.decode(json.detect_encoding(content), "pacsym.western"))


def plain_line_ends(text: str) -> str:
    return re.sub(r"\r+\n|\r", "\n", text)


def read_object(text: str, what: str) -> dict[str, Any]:
    """Parse one JSON object; `what` names it in the message."""
    try:
        content = json.loads(text, object_pairs_hook=_unique, parse_constant=_no_constant)
    except RecursionError:
        raise InputError(f"{what} nests too deeply") from None
    except ValueError as error:
        raise InputError(f"{what} is not valid JSON: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{what} must be a JSON object")
    return content


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Write the whole file, or leave the old one as it was."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".pacsym-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device must be written to, not replaced.
            with open(path, "wb") as file:
                file.write(content)
            return
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise PermissionError("the file is read-only")
        with open(draft, "xb") as file:
            file.write(content)
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {_cause(error)}") from None
    finally:
        with suppress(OSError):
            os.remove(draft)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With two "claim" keys, a person could read one while the kernel reads the other."""
    content = dict(pairs)
    if len(content) < len(pairs):
        raise ValueError("an object has the same key twice")
    return content


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
