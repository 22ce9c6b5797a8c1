"""The tokens that wait to be expanded, and TeX's ways of taking arguments from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from pacsym.syntax.latex.tokens import Node, Nodes, tokenize

ANNOTATION = "%pacsym"
# Stands for whatever only TeX itself could work out. A formula that holds it is unreadable.
UNEXPANDABLE = r"\unexpandable"

# A token with the macros whose expansion produced it.
Entry = tuple[Node, frozenset[str]]


def text_of(tokens: Iterable[Node]) -> str:
    return "".join(token.text for token in tokens)


def bare(entries: Iterable[Entry]) -> Nodes:
    return tuple(token for token, _ in entries)


class Stream:
    def __init__(self, tokens: Sequence[Node], spend: Callable[[int], None]) -> None:
        # The next token is last.
        self.pending: list[Entry] = [(token, frozenset()) for token in reversed(tokens)]
        self.spend = spend
        # Whether this is a document within a document, whose end ends only itself.
        self.is_subfile = False
        self.uses_boxes: bool | None = None  # Found out when it first matters.

    def push(self, entries: Sequence[Entry]) -> None:
        self.pending += reversed(entries)

    def insert(self, text: str, at: int) -> None:
        self.push([(token._replace(at=at), frozenset()) for token in tokenize(text)])

    def next(self) -> str:
        """The next token that is not white space, which is dropped."""
        while self.pending and self.pending[-1][0].text.isspace():
            self.pending.pop()
        return self.peek()

    def peek(self) -> str:
        return self.pending[-1][0].text if self.pending else ""

    def ahead(self, end: int | None = None) -> str:
        """The text of the next few tokens, or of those from the place `end` on."""
        end = len(self.pending) if end is None else end
        return text_of(bare(self.pending[max(0, end - 40) : end][::-1]))

    def skip(self, text: str) -> bool:
        return self.next() == text and bool(self.pending.pop())

    def take_to(self, place: int) -> list[Entry]:
        taken = self.pending[place:][::-1]
        del self.pending[place:]
        return taken

    def argument(self) -> list[Entry]:
        if self.next() == "{":
            return self.enclosed("}") or []
        return [self.pending.pop()] if self.next() not in ("", "}", "$") else []

    def optional(self) -> list[Entry] | None:
        return self.enclosed("]") if self.next() == "[" else None

    def until(self, end: str) -> list[Entry]:
        self.pending.append((Node("", 0), frozenset()))  # In the place of an opening bracket.
        if (inside := self.enclosed(end)) is None:
            self.pending.pop()
        return inside or []

    def enclosed(self, closer: str) -> list[Entry] | None:
        """Take what stands before the closer. If there is none, take nothing."""
        depth = 0
        for place in range(len(self.pending) - 2, -1, -1):
            text = self.pending[place][0].text
            if depth == 0 and text == closer:
                return self.take_to(place)[1:-1]
            depth += (text == "{") - (text == "}")
        self.spend(len(self.pending) // 4)
        return None

    def up_to(self, command: str, name: str) -> list[Entry] | None:
        r"""Take what stands before `\end{name}`, say, and that too; or else nothing."""
        for place in range(len(self.pending) - 1, -1, -1):
            is_command = self.pending[place][0].text == command
            if is_command and self.ahead(place).lstrip().startswith(f"{{{name}}}"):
                inside = self.take_to(place)[:-1]
                self.argument()
                return inside
        self.spend(len(self.pending) // 4)
        return None

    def tokens(self) -> Nodes:
        return bare(self.argument())

    def word(self) -> str:
        return text_of(self.tokens()).strip()
