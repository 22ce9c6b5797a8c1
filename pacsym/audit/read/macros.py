"""A macro expander that keeps positions. It runs nothing: it only replaces tokens by tokens."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pacsym.audit.read.sources import Sources
from pacsym.kernel.errors import InputError
from pacsym.syntax.latex.tokens import Node, Nodes, tokenize
from pacsym.syntax.latex.vocabulary import ARITIES, SYNONYMS, commands

ANNOTATION = "%pacsym"
UNEXPANDABLE = r"\unexpandable"

_NEW_COMMAND = commands("newcommand renewcommand providecommand DeclareRobustCommand")
_NEW_DOCUMENT_COMMAND = commands("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand")
_IMPORTS = commands("import subimport")  # These take a folder, and then a file in it.
_INCLUDES = _IMPORTS + commands("input include subfile InputIfFileExists usepackage RequirePackage")
# Documents redefine these for their looks, in ways that only TeX could follow.
_FIXED = frozenset(
    commands("begin end left right frac sqrt sum item label section subsection chapter [ ] ( ) \\")
)
_PARAMETER = r"#\d(\\[A-Za-z]+|\\.|[^#\\]|)"
_MOST_TOKENS = 300_000
_TOKENS_PER_TOKEN = 8


@dataclass(frozen=True)
class _Macro:
    body: Nodes
    parameters: int = 0
    default: Nodes | None = None
    is_delimiter: bool = False
    ends: tuple[str, ...] = ()  # The token that ends each argument, as \e does in \def\b#1\e.
    is_primitive: bool = False  # Made by \let from a command that is not a macro.


# A token with the macros whose expansion produced it.
_Entry = tuple[Node, frozenset[str]]
# Given the command and the name of a file, yields its tokens while that file counts as open.
Include = Callable[[Node, str], Iterable[Sequence[Node]]]


def text_of(tokens: Iterable[Node]) -> str:
    return "".join(token.text for token in tokens)


class _Stream:
    def __init__(self, tokens: Sequence[Node], spend: Callable[[int], None]) -> None:
        self.pending: list[_Entry] = [(token, frozenset()) for token in reversed(tokens)]
        self.spend = spend

    def next(self) -> str:
        """The next token that is not white space, which is dropped."""
        while self.pending and self.pending[-1][0].text.isspace():
            self.pending.pop()
        return self.pending[-1][0].text if self.pending else ""

    def skip(self, text: str) -> bool:
        return self.next() == text and bool(self.pending.pop())

    def argument(self) -> list[_Entry]:
        if self.next() == "{":
            return self.enclosed("}") or []
        return [self.pending.pop()] if self.next() not in ("", "}", "$") else []

    def optional(self) -> list[_Entry] | None:
        return self.enclosed("]") if self.next() == "[" else None

    def until(self, end: str) -> list[_Entry]:
        self.pending.append((Node("", 0), frozenset()))  # In the place of an opening bracket.
        if (inside := self.enclosed(end)) is None:
            self.pending.pop()
        return inside or []

    def enclosed(self, closer: str) -> list[_Entry] | None:
        """Take what stands before the closer. If there is none, take nothing."""
        depth = 0
        for place in range(len(self.pending) - 2, -1, -1):
            text = self.pending[place][0].text
            if depth == 0 and text == closer:
                inside = self.pending[place + 1 : -1][::-1]
                del self.pending[place:]
                return inside
            depth += (text == "{") - (text == "}")
        self.spend(len(self.pending) // 4)
        return None

    def tokens(self) -> Nodes:
        return _bare(self.argument())

    def word(self) -> str:
        return text_of(self.tokens()).strip()


def _bare(entries: Iterable[_Entry]) -> Nodes:
    return tuple(token for token, _ in entries)


class Expander:
    def __init__(self, sources: Sources, include: Include) -> None:
        self.sources, self.include = sources, include
        self.macros: dict[str, _Macro] = {}
        self.budget = _MOST_TOKENS

    def expand(self, tokens: Sequence[Node]) -> Iterator[Node]:
        """A macro's own tokens stand where it is used, and its arguments where they are typed."""
        self.budget += _TOKENS_PER_TOKEN * len(tokens)
        stream = _Stream(tokens, self.spend)
        while stream.pending:
            token, makers = stream.pending.pop()
            if token.text == ANNOTATION:
                yield token._replace(args=(tuple(self.expand(token.args[0])),))
            elif token.text[0] != "\\":
                yield token
            elif token.text in _INCLUDES:
                for included in self.included(token, stream):
                    yield from self.expand(included)
            elif token.text == r"\iffalse":
                self.skip_branch(stream)
            elif not self.define(token.text, stream):
                yield from self.use(token, makers, stream)

    def spend(self, tokens: int) -> None:
        self.budget -= tokens
        if self.budget < 0:
            raise InputError("has macros that expand without end, or out of all proportion")

    def use(self, token: Node, makers: frozenset[str], stream: _Stream) -> Iterator[Node]:
        name = token.text
        if name in (r"\begin", r"\end"):
            ahead = text_of(entry[0] for entry in stream.pending[:-40:-1]).partition("}")[0]
            if f"{name}{ahead}}}" in self.macros and f"{name}{ahead}}}" not in makers:
                name += f"{{{stream.word()}}}"
                yield Node("\n\n", token.at)
        if (macro := self.macros.get(name)) is None:
            self.brace_arguments(ARITIES.get(SYNONYMS.get(name, name), 0), stream)
            yield token
        elif macro.is_primitive:
            yield macro.body[0]._replace(at=token.at)
        elif name in makers:
            # With a conditional inside, TeX itself may well come to an end.
            is_endless = not any(part.text.startswith((r"\if", "@")) for part in macro.body)
            self.sources.report(token.at, f"the macro {name} is recursive", is_endless)
            self.macros[name] = _Macro((Node(UNEXPANDABLE, token.at),))
            yield Node(UNEXPANDABLE, token.at)
        else:
            replacement = self.replacement(macro, token.at, makers | {name}, stream)
            self.spend(len(replacement) + 1)
            stream.pending += reversed(replacement)

    def brace_arguments(self, count: int, stream: _Stream) -> None:
        r"""In `\frac1\x`, the denominator is all that `\x` expands to."""
        taken: list[_Entry] = []
        for _ in range(count):
            if stream.next() in ("", "[", "}", "$"):
                break
            first, makers = stream.pending[-1]
            macro = self.macros.get(first.text)
            if first.text != "{" and not (macro and not macro.parameters):
                taken.append(stream.pending.pop())
                continue
            inside = stream.enclosed("}") if first.text == "{" else stream.argument()
            if inside is None:
                break
            taken += [(Node("{", first.at), makers), *inside, (Node("}", first.at), makers)]
        self.spend(len(taken) // 16)
        stream.pending += reversed(taken)

    def replacement(
        self, macro: _Macro, at: int, makers: frozenset[str], stream: _Stream
    ) -> list[_Entry]:
        if macro.is_delimiter and not stream.skip("*"):
            stream.optional()
        arguments = []
        if macro.default is not None:
            given = stream.optional()
            default = [(token._replace(at=at), makers) for token in macro.default]
            arguments.append(default if given is None else given)
        arguments += [stream.until(end) if end else stream.argument() for end in macro.ends]
        arguments += [stream.argument() for _ in range(macro.parameters - len(arguments))]
        result: list[_Entry] = []
        body = iter(macro.body)
        for token in body:
            if token.text == "#":
                token = next(body, token)
                if token.text in [str(n + 1) for n in range(len(arguments))]:
                    result += arguments[int(token.text) - 1]
                    continue
            result.append((token._replace(at=at), makers))
        return result

    def define(self, command: str, stream: _Stream) -> bool:
        """Read a definition, if the command starts one."""
        if command in _NEW_COMMAND:
            stream.skip("*")
            name, macro = stream.word(), _with_parameters(stream)
            if command != r"\providecommand" or name not in self.macros:
                self.store(name, macro)
        elif command in (r"\newenvironment", r"\renewenvironment"):
            stream.skip("*")
            name = stream.word()
            self.store(rf"\begin{{{name}}}", _with_parameters(stream))
            self.store(rf"\end{{{name}}}", _Macro(stream.tokens()))
        elif command in (r"\def", r"\gdef", r"\edef", r"\xdef"):
            name, pattern = stream.word(), ""
            while stream.next() not in ("{", "") and len(pattern) < 40:
                pattern += stream.pending.pop()[0].text
            body = stream.tokens()
            if re.fullmatch(rf"(?:{_PARAMETER})*", pattern):
                ends = tuple(re.findall(_PARAMETER, pattern))
                self.store(name, _Macro(body, len(ends), ends=ends))
        elif command in _NEW_DOCUMENT_COMMAND:
            name, pattern, body = stream.word(), stream.word().replace(" ", ""), stream.tokens()
            if set(pattern) <= {"m"}:
                self.store(name, _Macro(body, len(pattern)))
        elif command == r"\let":
            name = stream.word()
            stream.skip("=")
            if meaning := stream.tokens():
                primitive = _Macro(meaning, is_primitive=True)
                self.store(name, self.macros.get(meaning[0].text, primitive))
        elif command == r"\DeclareMathOperator":
            stream.skip("*")
            name, body = stream.word(), stream.tokens()
            self.store(name, _Macro((*tokenize(r"\operatorname{"), *body, Node("}", 0))))
        elif command == r"\DeclarePairedDelimiter":
            name, left, right = stream.word(), stream.word(), stream.word()
            body = tuple(tokenize(rf"\left{left} #1\right{right} "))
            self.store(name, _Macro(body, 1, is_delimiter=True))
        else:
            return False
        return True

    def store(self, name: str, macro: _Macro) -> None:
        is_bracket = len(name) == 2 and text_of(macro.body[:1]) in (r"\left", r"\right")
        if name not in _FIXED or is_bracket:
            self.macros[name] = macro

    def included(self, command: Node, stream: _Stream) -> Iterator[Sequence[Node]]:
        stream.optional()
        if stream.next() == "{":
            names = text_of(self.expand(stream.tokens()))
            if command.text in _IMPORTS:
                names = posixpath.join(names.strip(), stream.word())
        else:
            names = ""
            while stream.pending and re.fullmatch(r"[\w./-]", stream.pending[-1][0].text):
                names += stream.pending.pop()[0].text
        for name in names.split(",") if "ackage" in command.text else [names]:
            yield from self.include(command, name.strip().strip('"'))

    def skip_branch(self, stream: _Stream) -> None:
        depth = 1
        for place in range(len(stream.pending) - 1, -1, -1):
            text = stream.pending[place][0].text
            opens = text.startswith(r"\if") and text not in (r"\iff", r"\ifthenelse")
            depth += opens - (text == r"\fi")
            if depth == 0 or (depth == 1 and text == r"\else"):
                del stream.pending[place:]
                return
        self.spend(len(stream.pending))


def _with_parameters(stream: _Stream) -> _Macro:
    count = text_of(_bare(stream.optional() or [])).strip()
    default = stream.optional()
    parameters = int(count) if re.fullmatch("[0-9]", count) else 0
    return _Macro(stream.tokens(), parameters, None if default is None else _bare(default))
