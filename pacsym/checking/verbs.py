"""`check` and `verify`: read the input here, and do the work in the worker process."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pacsym.checking.decide import replay_certificate, result_of
from pacsym.checking.hints import read_hints
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.proof.fields import statement_of
from pacsym.runtime.files import read_object, read_text
from pacsym.runtime.worker import DEFAULT_TIMEOUT, Stopped, read_timeout, run_limited
from pacsym.syntax.reading import as_list, is_sympy, read_statement

VERIFY_TIMEOUT = 60.0
_KEYS = ("claim", "given", "integers")
_OTHER_WORDS = {
    **dict.fromkeys(("assume", "assuming", "assumption", "assumptions", "premises"), "given"),
    **dict.fromkeys(("hypothesis", "hypotheses", "conditions", "constraints"), "given"),
    **dict.fromkeys(("int", "ints", "integer_variables", "integer_vars"), "integers"),
}


def check(
    claim: object,
    given: object = (),
    integers: object = (),
    *,
    using: object = (),
    syntax: str = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Verdict:
    """Prove or refute a claim: wherever the givens hold, it is defined and true.

    `claim` and each of `given` is a relation or a chain, as text or SymPy. Variables are real
    unless named in `integers`. `using` lists hints: a proved Verdict as a lemma, a relation as an
    intermediate bound, a dict as a substitution, a `Split` as a case split. The kernel checks
    whatever comes of them. Past `timeout` seconds the verdict is "unknown".

    >>> check("k <= k^2", given="k >= 0").counterexample
    {'k': 1/2}
    """
    given, using = as_list(given), as_list(using)
    statement = read_statement(claim, given, integers, syntax)
    hints = read_hints(using, syntax, (*statement.given, statement.claim))
    start = time.perf_counter()
    try:
        verdict = Verdict.of(run_limited(result_of, statement, hints, timeout=timeout))
    except Stopped as stop:
        verdict = stopped_verdict(statement, stop)
    symbols = {}
    if expressions := list(filter(is_sympy, [claim, *given])):
        from pacsym.syntax.sympy_symbols import symbols_of

        symbols = symbols_of(*expressions)
    seconds = time.perf_counter() - start
    return replace(verdict, seconds=seconds, timeout=read_timeout(timeout), symbols=symbols)


def verify(
    certificate: dict[str, Any] | str | os.PathLike[str], *, timeout: float | None = VERIFY_TIMEOUT
) -> Verdict:
    """Replay a certificate (a dict, its JSON text, or a path) without searching.

    The verdict shows the statement that the certificate makes. It is "rejected" if the steps do
    not prove exactly that statement.
    """
    if isinstance(certificate, dict):
        try:
            content = read_object(json.dumps(certificate), "the certificate")
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"the certificate is not plain JSON: {error}") from None
    elif isinstance(certificate, str) and certificate.lstrip().startswith("{"):
        content = read_object(certificate, "the certificate")
    elif isinstance(certificate, str | os.PathLike):
        content = read_object(read_text(certificate), str(certificate))
    else:
        raise InputError(f"expected a certificate or its path, not {type(certificate).__name__}")
    statement = _stated(content)
    start = time.perf_counter()
    try:
        verdict = run_limited(replay_certificate, statement, content, timeout=timeout)
    except Stopped as stop:
        verdict = stopped_verdict(statement, stop)
    return replace(verdict, seconds=time.perf_counter() - start)


def _stated(certificate: dict[str, Any]) -> Statement:
    """As the kernel reads it: in its format's own words, and with no doubts about its author's."""
    with suppress(InputError):  # the ordinary reader says better what is wrong
        return statement_of(certificate)
    return read_record(certificate, "plain")


def _meant_key(key: str, record: dict[str, Any]) -> str | None:
    """Which of our keys this other one seems to stand for."""
    word = key.strip(" _:").lower()
    if key in _KEYS or (word.startswith("claim") and "claim" in record):
        return None
    if word in _OTHER_WORDS and _OTHER_WORDS[word] not in record:
        return _OTHER_WORDS[word]
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, _KEYS, cutoff=0.8)), None)


def read_record(record: dict[str, Any], syntax: str = "auto") -> Statement:
    """The statement in a JSON object with the keys "claim", "given" and "integers".

    Other keys are ignored, unless they look like one of these: a lost given changes the verdict.
    """
    for key in record:
        if meant := _meant_key(key, record):
            raise InputError(f'the key {json.dumps(key)} would be ignored: write "{meant}"')
    if not isinstance(claim := record.get("claim"), str):
        raise InputError('"claim" is missing, or is not a string')
    given, integers = record.get("given"), record.get("integers")
    for key, items in (("given", given), ("integers", integers)):
        if not all(isinstance(item, str) for item in as_list(items)):
            raise InputError(f'"{key}" must be a list of strings')
    return read_statement(claim, given, integers, syntax)


def stopped_verdict(statement: Statement, stop: Stopped) -> Verdict:
    return Verdict("unknown", statement, str(stop), stopped=True, seconds=stop.seconds)
