"""The commands that define commands and environments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from pacsym.audit.read.meanings import UNKNOWN, Macro, Meanings, primitive
from pacsym.audit.read.stream import Stream, bare, text_of
from pacsym.syntax.latex.tokens import Node, tokenize
from pacsym.syntax.latex.vocabulary import commands

_DEF = commands("def gdef edef xdef")
_NEW_COMMAND = commands(
    "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd"
)
_NEW_DOCUMENT_COMMAND = commands(
    "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand"
)
COMMAND_DEFINERS = (*_DEF, *_NEW_COMMAND, *_NEW_DOCUMENT_COMMAND, r"\let")
_NEW_ENVIRONMENT = commands("newenvironment renewenvironment")
_NEW_DOCUMENT_ENVIRONMENT = commands("NewDocumentEnvironment RenewDocumentEnvironment")
_NEW_LISTING = commands(
    "lstnewenvironment DefineVerbatimEnvironment newtcblisting NewTCBListing newminted"
)
_PARAMETER = r"#\d(\\[A-Za-z]+|\\.|[^#\\]|)"
_DISCARDS = re.compile(r"\\(comment|verbatim|Verbatim(Environment)?|setbox)(?![A-Za-z])")
CODE = Macro((), hides="it is set as code")

Expand = Callable[[Sequence[Node]], Iterable[Node]]


def define(command: str, stream: Stream, meanings: Meanings, expand: Expand) -> bool:
    """Read a definition, if the command starts one."""
    if command in _NEW_COMMAND or command in _NEW_DOCUMENT_COMMAND:
        stream.skip("*")
        name = stream.word()
        macro = _with_parameters(stream) if command in _NEW_COMMAND else _with_signature(stream)
        if "rovide" not in command or not meanings.is_defined(name):
            meanings.store(name, macro)
    elif command in _DEF:
        _define_by_pattern(command, stream, meanings, expand)
    elif command == r"\global":
        meanings.is_next_global = stream.next() not in commands("advance setbox")
    elif command == r"\let":
        name = stream.word()
        stream.skip("=")
        if stream.next() == r"\comment" and not meanings.is_defined(r"\comment"):
            meanings.store(rf"\begin{{{name[1:]}}}", Macro((), hides="it is made a comment"))
        if meaning := stream.tokens():
            meanings.store(name, meanings.macros.get(meaning[0].text, primitive(meaning[0].text)))
    elif command == r"\newif":
        name = stream.word()
        meanings.store(name, primitive(r"\iffalse"))
        for state in ("true", "false"):
            setter = tuple(Node(text, 0) for text in (r"\let", name, rf"\if{state}"))
            meanings.store(f"\\{name[3:]}{state}", Macro(setter))
    elif command == r"\DeclareMathOperator":
        stream.skip("*")
        name, body = stream.word(), stream.tokens()
        meanings.store(name, Macro((*tokenize(r"\operatorname{"), *body, Node("}", 0))))
    elif command == r"\DeclarePairedDelimiter":
        name, left, right = stream.word(), stream.word(), stream.word()
        body = tuple(tokenize(rf"\left{left} #1\right{right} "))
        meanings.store(name, Macro(body, 1, is_delimiter=True))
    elif command in commands("newcounter setcounter addtocounter stepcounter refstepcounter"):
        _count(command, stream, meanings, expand)
    elif command == r"\newcount":
        meanings.counters[stream.word()] = 0
    elif command in commands("advance multiply divide") and stream.next() in meanings.counters:
        meanings.counters[stream.word()] = None
    elif command in meanings.counters:
        value = re.match(r"\s*=?\s*(-?[0-9]{1,9})", stream.ahead())
        if value or stream.next() == "=":
            meanings.counters[command] = int(value[1]) if value else None
        return False
    else:
        return _define_environment(command, stream, meanings)
    return True


def _define_by_pattern(command: str, stream: Stream, meanings: Meanings, expand: Expand) -> None:
    name, pattern = stream.word(), ""
    is_global = meanings.is_next_global or command in (r"\gdef", r"\xdef")
    while stream.next() not in ("{", "") and len(pattern) < 40:
        pattern += stream.pending.pop()[0].text
    body = stream.tokens()
    if command in (r"\edef", r"\xdef"):
        body = tuple(expand(body))
    ends = tuple(re.findall(_PARAMETER, pattern))
    is_plain = re.fullmatch(rf"(?:{_PARAMETER})*", pattern)
    meanings.is_next_global = is_global
    meanings.store(name, Macro(body, len(ends), ends=ends) if is_plain else UNKNOWN)


def _define_environment(command: str, stream: Stream, meanings: Meanings) -> bool:
    end = Macro(())
    if command in _NEW_ENVIRONMENT or command in _NEW_DOCUMENT_ENVIRONMENT:
        stream.skip("*")
        name = stream.word()
        begin = _with_parameters(stream) if command in _NEW_ENVIRONMENT else _with_signature(stream)
        end = Macro(stream.tokens())
        shows_its_box = re.search(r"\\(un[vh])?(box|copy)|\\usebox", text_of(end.body))
        if _DISCARDS.search(text_of(begin.body)) and not shows_its_box:
            begin = Macro((), hides=f"the environment {name} does not typeset it")
    elif command in (r"\NewEnviron", r"\RenewEnviron"):
        name, begin = stream.word(), replace(_with_parameters(stream), takes_body=True)
    elif command in (r"\excludecomment", r"\excludeversion"):
        name = stream.word()
        begin = Macro((), hides=f"{command}{{{name}}} switches it off")
    elif command in (r"\includecomment", r"\includeversion", r"\specialcomment"):
        name, begin = stream.word(), Macro(())
    elif command in _NEW_LISTING:
        alias, name, begin = text_of(bare(stream.optional() or [])), stream.word(), CODE
        if command == r"\newminted":
            name = alias or f"{name}code"
    else:
        return False
    meanings.store(rf"\begin{{{name}}}", begin)
    meanings.store(rf"\end{{{name}}}", end)
    return True


def _count(command: str, stream: Stream, meanings: Meanings, expand: Expand) -> None:
    """Follow the document's own counters. LaTeX's, and those that it resets, stay unknown."""
    name = stream.word()
    if command == r"\newcounter":
        meanings.counters[name] = None if stream.ahead().startswith("[") else 0
        return
    typed = "1" if "step" in command else text_of(expand(stream.tokens())).strip()
    start = 0 if command == r"\setcounter" else meanings.counters.get(name)
    if start is None or not re.fullmatch(r"-?[0-9]{1,9}", typed):
        meanings.counters[name] = None
    elif name in meanings.counters:
        meanings.counters[name] = start + int(typed)


def _with_parameters(stream: Stream) -> Macro:
    count = text_of(bare(stream.optional() or [])).strip()
    default = stream.optional()
    parameters = int(count) if re.fullmatch("[0-9]", count) else 0
    return Macro(stream.tokens(), parameters, None if default is None else bare(default))


def _with_signature(stream: Stream) -> Macro:
    """xparse's form: an optional argument may come first, and an environment's body last."""
    signature, body = re.sub(r"^\s*\+|\+(?=[mb])", "", stream.word()), stream.tokens()
    found = re.fullmatch(r"\s*(?:O\s*\{([^{}]*)\}|(o))?([m\s]*)(b)?", signature)
    if not found:
        return UNKNOWN
    default = r"\NoValue" if found[2] else found[1]
    count = found[3].count("m") + (default is not None)
    tokens = None if default is None else tuple(tokenize(default))
    return Macro(body, count, tokens, takes_body=bool(found[4]))
