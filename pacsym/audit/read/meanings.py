"""What each command means at this point of a document, within TeX's groups."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pacsym.audit.read.stream import UNEXPANDABLE, text_of
from pacsym.syntax.latex.names import GREEK
from pacsym.syntax.latex.tokens import Node, Nodes
from pacsym.syntax.latex.vocabulary import commands

Opener = Literal["{", "argument", "environment", "$", "$$"]

# Documents redefine these for their looks, in ways that only TeX could follow.
_FIXED = frozenset(
    commands(
        "begin end left right frac sqrt sum item label section subsection chapter input include "
        "[ ] ( ) \\"
    )
)
# What LaTeX has with amsmath and amssymb, so far as a formula's meaning could turn on it.
_STANDARD = _FIXED | frozenset(
    commands(
        "le leq ge geq ne neq leqslant geqslant ll gg approx equiv sim simeq in notin subset "
        "subseteq to implies iff cdot times div pm mp ast circ prod int lim sup inf min max log ln "
        "lg exp sin cos tan sinh cosh tanh det dim gcd deg arg Pr binom dfrac tfrac infty pi ell "
        "epsilon varepsilon lfloor rfloor lceil rceil langle rangle lvert rvert lVert rVert vert "
        "Vert mid hat bar tilde vec overline text mathrm mathbf mathbb mathcal operatorname dots "
        "ldots cdots quad qquad relax documentclass newcommand"
    )
).union(GREEK.values())


@dataclass(frozen=True)
class Macro:
    body: Nodes
    parameters: int = 0
    default: Nodes | None = None
    is_delimiter: bool = False
    ends: tuple[str, ...] = ()  # The token that ends each argument, as \e does in \def\b#1\e.
    is_primitive: bool = False  # Made by \let from a command that is not a macro.
    takes_body: bool = False  # An environment that is handed its contents as \BODY.
    hides: str = ""  # Why the contents of this environment are not typeset as mathematics.


UNKNOWN = Macro((Node(UNEXPANDABLE, 0),))


def primitive(command: str) -> Macro:
    return Macro((Node(command, 0),), is_primitive=True)


class Meanings:
    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.counters: dict[str, int | None] = {}
        self.has_groups = False  # MathJax has none.
        # In a preamble, braces after a command that is not known are taken for its arguments.
        self.is_preamble = False
        self.is_next_global = False
        # Each open group: what opened it, and the meanings to bring back at its end.
        self._groups: list[tuple[Opener, dict[str, Macro | None]]] = []

    def is_defined(self, name: str) -> bool:
        macro = self.macros.get(name)
        if macro and macro.is_primitive:
            return "undefined" not in macro.body[0].text
        return macro is not None or name in _STANDARD

    def resolved(self, name: str) -> str:
        r"""The primitive that `\let` made this a name for, or else the name itself."""
        macro = self.macros.get(name)
        return macro.body[0].text if macro and macro.is_primitive else name

    def store(self, name: str, macro: Macro) -> None:
        is_global, self.is_next_global = self.is_next_global, False
        is_bracket = len(name) == 2 and text_of(macro.body[:1]) in (r"\left", r"\right")
        if name in _FIXED and not is_bracket:
            return
        if is_global:
            for _, saved in self._groups:
                saved.pop(name, None)
        elif self._groups:
            self._groups[-1][1].setdefault(name, self.macros.get(name))
        self.macros[name] = macro

    @property
    def innermost(self) -> Opener | None:
        return self._groups[-1][0] if self._groups else None

    def open_group(self, opener: Opener) -> None:
        if self.has_groups:
            self._groups.append((opener, {}))

    def close_brace(self) -> None:
        if self.innermost in ("{", "argument"):
            self.close_group()

    def close_environment(self) -> None:
        """It closes whatever was left open inside it."""
        while self._groups and self.close_group() != "environment":
            pass

    def close_group(self) -> Opener:
        opener, saved = self._groups.pop()
        for name, macro in saved.items():
            if opener == "argument":
                if self._groups:
                    self._groups[-1][1].setdefault(name, macro)
            elif macro is None:
                del self.macros[name]
            else:
                self.macros[name] = macro
        return opener

    def start_afresh(self, has_groups: bool) -> None:
        """Keep the meanings, and forget the groups that are open."""
        self._groups, self.has_groups, self.is_preamble = [], has_groups, False

    def forget_switch(self, name: str) -> None:
        self.store(name, primitive(r"\ifunsettled"))
