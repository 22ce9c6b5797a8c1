"""Reading and writing users' files. Every failure is an InputError that names the file."""

from __future__ import annotations

import codecs
import json
import os
import sys
from contextlib import suppress
from typing import Any

from pacsym.kernel.errors import InputError

FILE_BYTES = 32 << 20


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file, or of standard input for "-". Bytes that are not UTF-8 become U+FFFD."""
    try:
        if path == "-":
            content = sys.stdin.buffer.read(FILE_BYTES + 1)
        else:
            with open(path, "rb") as file:
                content = file.read(FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {str(path)[:200]}: {_cause(error)}") from None
    if len(content) > FILE_BYTES:
        raise InputError(f"{path} is larger than {FILE_BYTES >> 20} MB")
    # Windows PowerShell redirects output as UTF-16.
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
