"""A macro expander that keeps positions. It runs nothing: it only replaces tokens by tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from pacsym.audit.read.conditionals import Conditionals
from pacsym.audit.read.definitions import define
from pacsym.audit.read.lexing import lex
from pacsym.audit.read.meanings import UNKNOWN, Macro, Meanings
from pacsym.audit.read.overlays import NEVER_SHOWN
from pacsym.audit.read.prelude import ANSWERS, CLASSES, PRELUDE, built_in_macros
from pacsym.audit.read.sources import Sources
from pacsym.audit.read.stream import ANNOTATION, UNEXPANDABLE, Entry, Stream, bare, text_of
from pacsym.kernel.errors import InputError
from pacsym.syntax.latex.tokens import Node
from pacsym.syntax.latex.vocabulary import ARITIES, SIZES, SYNONYMS, commands

__all__ = ["ANNOTATION", "UNEXPANDABLE", "Expander", "text_of"]

_OVERLAYS = commands("only uncover visible onslide mode")
_BOX_USES = frozenset(commands("box copy unvbox unhbox unvcopy unhcopy usebox"))
_MOST_TOKENS = 300_000
_TOKENS_PER_TOKEN = 8

# If the command reads files: takes its arguments, and yields each file's tokens while it is open.
Include = Callable[[Node, Stream], Iterable[Sequence[Node]] | None]


def _is_never_used(stream: Stream) -> bool:
    """Whether a box is filled next, and nothing that follows takes one out."""
    if not re.match(r"\s*\d+\s*=?\s*\\[vh]box\s*\{", stream.ahead()):
        return False
    if stream.uses_boxes is None:
        stream.uses_boxes = any(token.text in _BOX_USES for token, _ in stream.pending)
    return not stream.uses_boxes


class Expander:
    def __init__(self, sources: Sources, include: Include) -> None:
        self.sources, self.include = sources, include
        self.meanings = Meanings()
        self.meanings.macros |= built_in_macros()
        self.conditionals = Conditionals(self.meanings, sources, self.expand, self.head)
        self.budget = _MOST_TOKENS
        self.document_class = ""
        self.is_ended = False
        self.learn(PRELUDE)

    def learn(self, definitions: str) -> None:
        list(self.expand(lex(definitions, 0)))

    def expand(self, tokens: Sequence[Node]) -> Iterator[Node]:
        """A macro's own tokens stand where it is used, and its arguments where they are typed."""
        self.budget += _TOKENS_PER_TOKEN * len(tokens)
        stream = Stream(tokens, self.spend)
        previous = ""
        while stream.pending and not self.is_ended:
            token, makers = stream.pending.pop()
            if token.text == ANNOTATION:
                yield token._replace(args=(tuple(self.expand(token.args[0])),))
            elif token.text[0] != "\\":
                if token.text in ("{", "}", "$") or token.text.count("\n") > 1:
                    yield from self.delimit(token, previous, stream)
                previous = previous if token.text.isspace() else token.text
                yield token
            elif not self.expand_once(token, makers, stream):
                command = token._replace(text=self.meanings.resolved(token.text))
                previous = ""
                for typeset in self.execute(command, makers, stream):
                    previous = typeset.text
                    yield typeset
        self.drop_rest(stream)

    def delimit(self, token: Node, previous: str, stream: Stream) -> Iterator[Node]:
        """Open or close a group at a brace, a dollar or a blank line. Yields half of a `$$`."""
        meanings, innermost = self.meanings, self.meanings.innermost
        if token.text == "{":
            is_argument = meanings.is_preamble and previous[:1] in ("\\", "}", "]")
            meanings.open_group("argument" if is_argument else "{")
        elif token.text == "}":
            meanings.close_brace()
        else:
            is_double = token.text == "$" == stream.peek() and innermost != "$"
            if innermost in ("$", "$$"):
                meanings.close_group()
            elif token.text == "$":
                meanings.open_group("$$" if is_double else "$")
            if is_double:
                yield stream.pending.pop()[0]._replace(at=token.at)

    def spend(self, tokens: int) -> None:
        self.budget -= tokens
        if self.budget < 0:
            raise InputError("has macros that expand without end, or out of all proportion")

    def expand_once(self, token: Node, makers: frozenset[str], stream: Stream) -> bool:
        """Put the token's expansion at the head of the stream, if it has one."""
        macro = self.meanings.macros.get(token.text)
        if macro and not macro.is_primitive:
            self.use(token.text, macro, token.at, makers, stream)
        elif token.text == r"\csname":
            name = text_of(self.expand(bare(stream.until(r"\endcsname")))).strip()
            stream.push([(Node(f"\\{name}", token.at), makers)])
        elif token.text == r"\expandafter":
            waiting = [stream.pending.pop()] if stream.next() else []
            if stream.next():
                self.expand_head(stream)
            stream.push(waiting)
        else:
            return self.conditionals.run(token, stream)
        return True

    def expand_head(self, stream: Stream) -> bool:
        entry = stream.pending.pop()
        if not (is_expanded := self.expand_once(*entry, stream)):
            stream.push([entry])
        return is_expanded

    def head(self, stream: Stream) -> str:
        while stream.peek()[:1] == "\\" and self.expand_head(stream):
            pass
        return stream.peek()

    def execute(self, token: Node, makers: frozenset[str], stream: Stream) -> Iterator[Node]:
        """Act on a command that is no macro, and yield what of it is typeset."""
        name = token.text
        if name in (r"\begin", r"\end"):
            yield from self.environment(token, makers, stream)
        elif name == r"\documentclass" and self.is_subfile(stream):
            stream.is_subfile = True
        elif (files := self.include(token, stream)) is not None:
            for tokens in files:
                yield from self.expand(tokens)
        elif name in (r"\begingroup", r"\bgroup"):
            self.meanings.open_group("{" if name == r"\bgroup" else "environment")
        elif name == r"\endgroup":
            self.meanings.close_environment()
        elif name == r"\egroup":
            self.meanings.close_brace()
        elif name in (r"\[", r"\(", r"\]", r"\)"):
            if name in (r"\[", r"\("):
                self.meanings.open_group("$$")
            elif self.meanings.innermost == "$$":
                self.meanings.close_group()
            yield token
        elif name == r"\noexpand":
            yield from stream.tokens()
        elif name == r"\endinput":
            self.spend(len(stream.pending) // 4)
            end = self.sources.end_of_line(token.at)
            later = sum(entry[0].at > end for entry in stream.pending)
            self.sources.omit_tokens(bare(stream.pending[:later][::-1]), r"\endinput ends the file")
            del stream.pending[:later]
        elif name == r"\setbox" and _is_never_used(stream):
            while stream.next() not in ("{", ""):
                stream.pending.pop()
            self.sources.omit_tokens(stream.tokens(), "it fills a box that is never used")
        elif name in _OVERLAYS and NEVER_SHOWN.match(stream.ahead()):
            stream.until(">")
            if stream.next() == "{":
                self.sources.omit_tokens(stream.tokens(), "it is on no slide")
        elif not define(name, stream, self.meanings, self.expand):
            if name in SIZES and re.match(r"\s*\{\s*(\\[A-Za-z]+|\\?[^\\{}])\s*\}", stream.ahead()):
                stream.push(stream.argument())  # \big{(} is \big(.
            self.brace_arguments(ARITIES.get(SYNONYMS.get(name, name), 0), stream)
            yield token

    def is_subfile(self, stream: Stream) -> bool:
        r"""Whether this \documentclass is a second one. If so, its preamble is dropped."""
        if self.document_class:
            return stream.up_to(r"\begin", "document") is not None
        return False

    def start_document(self, document_class: str, options: str) -> None:
        self.document_class, self.meanings.is_preamble = document_class, True
        self.learn(CLASSES.get(document_class, ""))
        if document_class == "exam" and "answers" in re.findall(r"\w+", options):
            self.learn(r"\printanswers")

    def environment(self, token: Node, makers: frozenset[str], stream: Stream) -> Iterator[Node]:
        found = re.match(r"\s*\{([^{}]*)\}", stream.ahead())
        name = found[1] if found else ""
        key, is_begin = f"{token.text}{{{name}}}", token.text == r"\begin"
        macro = None if key in makers else self.meanings.macros.get(key)
        if name == "document":
            stream.argument()
            if is_begin:
                self.meanings.start_afresh(has_groups=True)
            if not is_begin and stream.is_subfile:
                self.drop_rest(stream)
            self.is_ended = not (is_begin or stream.is_subfile)
        elif is_begin and (why := self.why_hidden(name, macro, stream)):
            stream.argument()
            if (inside := stream.up_to(r"\end", name)) is None:
                self.sources.report(token.at, f"{key} has no end, so all that follows it was read")
            self.sources.omit_tokens(bare(inside or []), why)
        elif macro:
            stream.argument()
            if is_begin:
                self.meanings.open_group("environment")
            if not is_begin or macro.takes_body:
                body = stream.up_to(r"\end", name) if is_begin else None
                stream.insert(r"\endgroup", token.at)
                if body is not None:  # It goes after the environment's own arguments.
                    stream.push([*body, (Node(r"\endBODY", token.at), makers)])
            self.use(key, macro, token.at, makers, stream)
        else:
            if is_begin:
                self.meanings.open_group("environment")
            else:
                self.meanings.close_environment()
            yield token
            return
        yield Node("\n\n", token.at)

    def why_hidden(self, name: str, macro: Macro | None, stream: Stream) -> str:
        if name == "frame" and NEVER_SHOWN.match(stream.ahead().partition("}")[2]):
            return "it is on no slide"
        if name in ANSWERS and self.meanings.resolved(r"\ifprintanswers") == r"\iffalse":
            return r"solutions are printed only after \printanswers"
        return macro.hides if macro else ""

    def drop_rest(self, stream: Stream) -> None:
        self.sources.omit_tokens(bare(stream.take_to(0)), r"it stands after \end{document}")

    def use(self, name: str, macro: Macro, at: int, makers: frozenset[str], stream: Stream) -> None:
        if name in makers:
            # With a conditional inside, TeX itself may well come to an end.
            is_endless = not any("@" in t.text or t.text.startswith(r"\if") for t in macro.body)
            self.sources.report(at, f"the macro {name} is recursive", is_endless)
            self.meanings.macros[name] = UNKNOWN
            stream.insert(UNEXPANDABLE, at)
            return
        makers |= {name}
        arguments = self.arguments(macro, at, makers, stream)
        unused = dict(arguments)
        result: list[Entry] = []
        body = iter(macro.body)
        for token in body:
            key = token.text
            if key == "#":
                token = next(body, token)
                key = f"#{token.text}"
            key = f"#{len(arguments)}" if macro.takes_body and key == r"\BODY" else key
            unused.pop(key, None)
            result += arguments.get(key, [(token._replace(at=at), makers)])
        for argument in unused.values():
            self.sources.omit_tokens(bare(argument), f"{name} does not typeset it")
        self.spend(len(result) + 1)
        stream.push(result)

    def arguments(
        self, macro: Macro, at: int, makers: frozenset[str], stream: Stream
    ) -> dict[str, list[Entry]]:
        if macro.is_delimiter and not stream.skip("*"):
            stream.optional()
        taken = []
        if macro.default is not None:
            given = stream.optional()
            default = [(token._replace(at=at), makers) for token in macro.default]
            taken.append(default if given is None else given)
        taken += [stream.until(end) if end else stream.argument() for end in macro.ends]
        taken += [stream.argument() for _ in range(macro.parameters - len(taken))]
        if macro.takes_body:
            stream.next()
            taken.append(stream.until(r"\endBODY"))
        return {f"#{number}": argument for number, argument in enumerate(taken, 1)}

    def brace_arguments(self, count: int, stream: Stream) -> None:
        r"""In `\frac1\x`, the denominator is all that `\x` expands to."""
        taken: list[Entry] = []
        for _ in range(count):
            if stream.next() in ("", "[", "}", "$"):
                break
            first, makers = stream.pending[-1]
            macro = self.meanings.macros.get(first.text)
            if first.text != "{" and not (macro and not macro.parameters):
                taken.append(stream.pending.pop())
                continue
            inside = stream.enclosed("}") if first.text == "{" else stream.argument()
            if inside is None:
                break
            taken += [(Node("{", first.at), makers), *inside, (Node("}", first.at), makers)]
        self.spend(len(taken) // 16)
        stream.push(taken)
