"""TeX's conditionals, and those of ifthen and etoolbox.

Where the source does not settle a test, no branch is read, and the report says so.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from pacsym.audit.read.definitions import COMMAND_DEFINERS, Expand
from pacsym.audit.read.meanings import UNKNOWN, Meanings
from pacsym.audit.read.sources import Sources
from pacsym.audit.read.stream import UNEXPANDABLE, Entry, Stream, bare, text_of
from pacsym.syntax.latex.tokens import Node, Nodes
from pacsym.syntax.latex.vocabulary import commands

# As under pdfLaTeX. Only formulas matter here, so a macro is taken to be inside one.
_SETTLED = dict.fromkeys(commands("iftrue ifmmode ifpdf ifpdftex ifPDFTeX"), True) | dict.fromkeys(
    commands("iffalse ifxetex ifluatex ifXeTeX ifLuaTeX iftutex ifvtex"), False
)
# Each takes one argument to test, and then two branches in braces.
_CHOOSERS = frozenset(
    commands(
        "ifthenelse iftoggle nottoggle ifbool notbool ifdef ifundef ifcsdef ifcsundef @ifundefined "
        "ifstrempty ifblank ifstrequal IfNoValueTF IfValueTF"
    )
)
_OPPOSITES = commands("nottoggle notbool ifundef ifcsundef @ifundefined IfValueTF")
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_MARKS = commands("else or fi")


class Conditionals:
    def __init__(
        self, meanings: Meanings, sources: Sources, expand: Expand, head: Callable[[Stream], str]
    ) -> None:
        """`head` expands the stream's first token as far as it goes, and gives its text."""
        self.meanings, self.sources, self.expand, self.head = meanings, sources, expand, head
        self.open: list[str] = []

    def run(self, token: Node, stream: Stream) -> bool:
        """Act on the token, if it belongs to a conditional."""
        command = self.meanings.resolved(token.text)
        if command in _MARKS:
            if self.open and command == r"\fi":
                self.open.pop()
            elif self.open:
                self.skip(self.open.pop(), token, stream, ())
        elif command in (r"\@ifstar", r"\@ifnextchar"):
            sought = "*" if command == r"\@ifstar" else stream.word()
            yes, no = stream.argument(), stream.argument()
            is_next = stream.skip("*") if command == r"\@ifstar" else stream.next() == sought
            stream.push(yes if is_next else no)
        elif command in _CHOOSERS:
            self.choose(token, command, stream)
        elif command == r"\unless" and self.opens(stream.next(), ""):
            self.branch(stream.pending.pop()[0], stream, is_negated=True)
        elif self.opens(token.text, stream.peek()):
            self.branch(token, stream, is_negated=False)
        else:
            return False
        return True

    def opens(self, name: str, following: str) -> bool:
        r"""Whether it needs a \fi. An unknown \if... before a brace takes arguments instead."""
        macro, command = self.meanings.macros.get(name), self.meanings.resolved(name)
        if not command.startswith(r"\if") or command == r"\iff" or command in _CHOOSERS:
            return False
        if macro:
            return macro.is_primitive
        return following != "{" or command in _SETTLED

    def branch(self, token: Node, stream: Stream, is_negated: bool) -> None:
        command = self.meanings.resolved(token.text)
        answer = self.number(stream) if command == r"\ifcase" else self.test(command, stream)
        if answer is None:
            end = self.find(stream, ())
            self.give_up(token, [] if end is None else stream.take_to(end), stream)
            return
        if command == r"\ifcase":
            skips, stops = answer if answer >= 0 else len(stream.pending), (r"\or", r"\else")
        else:
            skips, stops = int(answer == is_negated), (r"\else", r"\else")
        stop = ""
        while skips and stop in ("", r"\or"):
            stop, skips = self.skip(token.text, token, stream, stops), skips - 1
        if stop != r"\fi":
            self.open.append(token.text)

    def skip(self, name: str, token: Node, stream: Stream, stops: Sequence[str]) -> str:
        """Drop a branch, and give the command that ended it."""
        if (end := self.find(stream, stops)) is None:
            self.sources.report(token.at, rf"{name} has no \fi, so all that follows it was read")
            return r"\fi"
        *skipped, stop = bare(stream.take_to(end))
        self.sources.omit_tokens(skipped, f"{name} switches it off")
        return self.meanings.resolved(stop.text)

    def find(self, stream: Stream, stops: Sequence[str]) -> int | None:
        depth, previous = 0, ""
        for place in range(len(stream.pending) - 1, -1, -1):
            name = stream.pending[place][0].text
            if name[0] != "\\":
                continue
            command = self.meanings.resolved(name)
            if depth == 0 and (command == r"\fi" or command in stops):
                return place
            is_named = previous in (r"\newif", r"\let") and name not in self.meanings.macros
            depth += not is_named and self.opens(name, stream.pending[place - 1][0].text)
            depth -= command == r"\fi"
            previous = name
        stream.spend(len(stream.pending) // 4)
        return None

    def give_up(self, token: Node, branches: Sequence[Entry], stream: Stream) -> None:
        """Whatever either branch defines has no known meaning from here on."""
        words = [part.text for part in bare(branches) if part.text[0] == "\\"]
        for definer, name in pairwise([*words, ""]):
            switch = re.fullmatch(r"\\(\w+)(true|false)", definer)
            if definer in COMMAND_DEFINERS:
                self.meanings.store(name, UNKNOWN)
            elif switch and rf"\if{switch[1]}" in self.meanings.macros:
                self.meanings.forget_switch(rf"\if{switch[1]}")
        why = f"the source does not settle {token.text}; if a preamble sets it, use --macros"
        self.sources.omit_tokens(bare(branches), why, may_be_shown=True)
        stream.insert(UNEXPANDABLE, token.at)

    def test(self, command: str, stream: Stream) -> bool | None:
        if command == r"\ifx":
            stream.next()
            return self.are_alike(*(self.take(stream) for _ in range(2)))
        if command == r"\if":
            stream.next()
            one, other = (self.head(stream) and self.take(stream) for _ in range(2))
            if any(name.startswith((r"\the", UNEXPANDABLE)) for name in (one, other)):
                return None
            return one == other if one == r"\relax" or "\\" not in one else None
        if command == r"\ifdefined":
            return self.meanings.is_defined(stream.word())
        if command == r"\ifcsname":
            return self.meanings.is_defined("\\" + self.words(bare(stream.until(r"\endcsname"))))
        if command == r"\ifodd":
            return None if (number := self.number(stream)) is None else number % 2 == 1
        return self.comparison(stream) if command == r"\ifnum" else _SETTLED.get(command)

    def take(self, stream: Stream) -> str:
        text = stream.pending.pop()[0].text if stream.pending else ""
        if text[1:].isalpha():
            stream.next()
        return text

    def are_alike(self, *names: str) -> bool | None:
        meanings: list[object] = []
        for name in names:
            macro = self.meanings.macros.get(name)
            if macro == UNKNOWN:
                return None
            if macro and not macro.is_primitive:
                meanings.append((macro.parameters, text_of(macro.body)))
            elif name[:1] != "\\" or self.meanings.is_defined(name):
                meanings.append(self.meanings.resolved(name))
            else:
                meanings.append(None)
        # After \csname, a name that had no meaning is \relax.
        return meanings[0] == meanings[1] or set(meanings) == {None, r"\relax"}

    def comparison(self, stream: Stream) -> bool | None:
        left = self.number(stream)
        if left is None or stream.next() not in _COMPARISONS:
            return None
        compare, right = _COMPARISONS[self.take(stream)], self.number(stream)
        return None if right is None else bool(compare(left, right))

    def number(self, stream: Stream) -> int | None:
        stream.next()
        if self.head(stream) == r"\value":
            stream.pending.pop()
            return self.meanings.counters.get(stream.word())
        if stream.peek() in self.meanings.counters and stream.peek()[0] == "\\":
            return self.meanings.counters[self.take(stream)]
        digits = ""
        # A mark is not expanded here: it may belong to the conditional that is being tested.
        while stream.peek() not in _MARKS and re.fullmatch("[-0-9]", self.head(stream)):
            digits += self.take(stream)
        return int(digits) if re.fullmatch("-?[0-9]{1,10}", digits) else None

    def choose(self, token: Node, command: str, stream: Stream) -> None:
        answer = self.choice(command, stream)
        yes, no = stream.argument(), stream.argument()
        if answer is None:
            self.give_up(token, yes + no, stream)
            return
        kept, dropped = (yes, no) if answer != (command in _OPPOSITES) else (no, yes)
        self.sources.omit_tokens(bare(dropped), f"{token.text} switches it off")
        stream.push(kept)

    def choice(self, command: str, stream: Stream) -> bool | None:
        tested = stream.tokens()
        word = text_of(tested).strip()
        if command == r"\ifthenelse":
            return self.ifthen(Stream(tested, stream.spend))
        if command.endswith(("toggle", "bool")):
            return _SETTLED.get(self.meanings.resolved(rf"\if{word}"))
        if command == r"\ifstrequal":
            return word == stream.word()
        if "def" in command:
            return self.meanings.is_defined("\\" + word.removeprefix("\\"))
        return word == (r"\NoValue" if "Value" in command else "")

    def ifthen(self, test: Stream) -> bool | None:
        """The package joins tests from left to right."""
        answer = self.single_test(test)
        while answer is not None and (joint := test.next().lower()) in (r"\and", r"\or"):
            test.pending.pop()
            other = self.single_test(test)
            answer = other if other is None or answer == (joint == r"\and") else answer
        return None if test.next() else answer

    def single_test(self, test: Stream) -> bool | None:
        if test.skip(r"\not") or test.skip(r"\NOT"):
            return None if (answer := self.single_test(test)) is None else not answer
        if test.skip(r"\boolean"):
            answer = _SETTLED.get(self.meanings.resolved(rf"\if{test.word()}"))
        elif test.skip(r"\equal"):
            one, other = self.words(test.tokens()), self.words(test.tokens())
            # A command that is left unexpanded, and alone, could stand for anything.
            is_open = any(re.fullmatch(r"\\\w+", side) for side in (one, other)) and one and other
            answer = one == other or (None if is_open else False)
        elif test.skip(r"\isundefined"):
            answer = not self.meanings.is_defined(test.word())
        elif test.skip(r"\isempty"):
            answer = not test.word()
        else:
            answer = self.comparison(test)
        return answer

    def words(self, tokens: Nodes) -> str:
        return text_of(self.expand(tokens)).strip()
