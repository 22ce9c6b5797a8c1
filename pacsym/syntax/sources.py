"""The formulas of one statement, each in its own syntax, read so that their names agree.

All are surveyed before any is read, since a declaration may come after the formula that it steers.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.kernel.language import parser
from pacsym.kernel.language.terms import App, Formula, Term, Var, is_scalar, subterms, variables
from pacsym.syntax import habits, indices, pasted
from pacsym.syntax.declared import Declared, is_declaration, terms_of

Line = Term | Formula

# What shows a text with Greek letters or ≤ to be in plain syntax all the same.
_PLAIN_MARKS = (
    r"\bfor\s+\w+\s+in\b|\bgiven\b|(?<!\.)\.\.(?!\.)|_(hat|bar|tilde|star|prime)\b"
    r"|\b(sum|prod|integral|dot|norm|card|ind)\("
)
_PLAIN_SIGNS = {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": " != ", "∈": " in ", "∞": " oo "}
_PLAIN_SIGNS |= dict.fromkeys("·⋅×∗", "*") | {"−": "-", "²": "^2 ", "³": "^3 ", "ℓ": " ell "}


class Source(Protocol):
    def names(self) -> Declared:
        """What it declares."""

    def survey(self, declared: Declared) -> Declared:
        """What its notation shows besides."""

    def read(self, declared: Declared, facts: Sequence[Formula]) -> Line: ...


class Ready(NamedTuple):
    """What has been read already."""

    line: Line

    def names(self) -> Declared:
        return Declared.of([self.line])

    def survey(self, declared: Declared) -> Declared:
        return declared

    def read(self, declared: Declared, facts: Sequence[Formula]) -> Line:
        return self.line


class Text(NamedTuple):
    text: str
    is_latex: bool
    # Whether the syntax was told from the text, and not named by the caller.
    is_guessed: bool
    is_given: bool = False

    @staticmethod
    def of(text: str, syntax: str) -> Text:
        with suppress(UnicodeError):  # In an ASCII locale, UTF-8 arguments arrive as escaped bytes.
            text = text.encode(errors="surrogateescape").decode()
        if len(text) > limits.FORMULA_CHARACTERS:
            raise InputError(f"the formula is longer than {limits.FORMULA_CHARACTERS} characters")
        habits.refuse_lost_backslash(text)
        habits.refuse_commas_in_numbers(text)
        if syntax != "auto":
            return Text(text, syntax == "latex", False)
        is_tex = habits.has_tex(text)
        if not is_tex and not text.isascii() and re.search(_PLAIN_MARKS, text):
            habits.refuse_merged_letters([text])
            text = plain if (plain := _as_plain(text)).isascii() else text
        return Text(text, is_tex or not text.isascii(), True)

    @property
    def is_declaration(self) -> bool:
        first, *rest = self.text.split(None, 1) or [""]
        return first in parser.DECLARATIONS and bool(rest) and rest[0][0] not in "<>=!+-*/^≤≥≠"

    def names(self) -> Declared:
        if not self.is_declaration:
            return Declared()
        if not self.is_latex:
            return Declared(functions=parser.declared_functions([self.text]))
        from pacsym.syntax.latex.declarations import read_declaration

        return Declared.of([read_declaration(self.text, None)])

    def survey(self, declared: Declared) -> Declared:
        if self.is_latex:
            from pacsym.syntax.latex.reader import survey_latex

            return survey_latex(self.text, declared)
        if is_scalar(line := self.read(declared, ())) and "sum" not in self.text:
            return declared | Declared.of([line]) if re.search("Phi|erf", self.text) else declared
        found = indices.subscripted([line])
        families = frozenset(indices.split_name(name)[0] for name, _ in found)
        shown = Declared(families=families, counters=frozenset(index for _, index in found))
        return declared | shown | Declared.of([line])

    def read(self, declared: Declared, facts: Sequence[Formula]) -> Line:
        if not self.is_latex:
            return parser.parse(self.text, declared.functions)
        from pacsym.syntax.latex.declarations import read_declaration
        from pacsym.syntax.latex.reader import read_latex

        return (read_declaration if self.is_declaration else read_latex)(self.text, declared)


class Reading(NamedTuple):
    lines: list[Line]
    # The declarations that the notation made, such as `vector w` for a bold w.
    implied: list[Formula]
    # The families that were typed with subscripts.
    subscripted: frozenset[str]


def read_sources(
    sources: Sequence[Source], known: Declared, facts: Sequence[Formula], integers: Sequence[str]
) -> Reading:
    declared = _survey(sources, known, facts, integers)
    lines: list[Line] = []
    for source in sources:
        relations = [line for line in (*lines, *facts) if isinstance(line, Formula) and line.signs]
        lines.append(source.read(declared, relations))
    typed = [(s, line) for s, line in zip(sources, lines, strict=True) if isinstance(s, Text)]
    _refuse_doubtful(typed, [*lines, *facts], integers, declared.families)
    if declared == Declared() and not any(map(_is_latex, sources)):
        return Reading(lines, [], frozenset())
    declared |= Declared.of(lines)
    # A declared letter that never stands alone is a family, as X is in X_1 + X_2.
    bare = map(_bare_names, (term for line in (*lines, *facts) for term in terms_of(line)))
    letters = declared.random | declared.events | declared.vectors
    declared |= Declared(families=letters.difference(*bare))
    lines = [indices.with_entries(line, declared) for line in lines]
    lines = [indices.with_domains(line, [*lines, *facts], declared) for line in lines]
    whole = " ".join(text.text for text, _ in typed)
    subscripted = frozenset(name for name in declared.families if whole and f"{name}[" not in whole)
    return Reading(lines, _implied(declared, known, [*lines, *facts]), subscripted)


def _survey(
    sources: Sequence[Source], declared: Declared, facts: Sequence[Formula], integers: Sequence[str]
) -> Declared:
    for source in sources:
        declared |= source.names()
    for source in sorted(sources, key=_is_latex):  # LaTeX last: it needs all the declared words.
        declared = source.survey(declared)
    if not any(map(_is_latex, sources)):
        return declared
    # A definition may be of a vector or of something random, which only its body shows.
    stated = [s.read(declared, ()) for s in sources if isinstance(s, Text) and s.is_declaration]
    declared |= Declared.of([*stated, *declared.declarations()])
    others = [source.read(declared, facts) for source in sources if not _is_latex(source)]
    numbers = variables(*(term for line in (*others, *facts) for term in terms_of(line)))
    return declared | Declared(
        numbers=frozenset({*numbers, *integers}), counters=frozenset(integers)
    )


def _implied(declared: Declared, known: Declared, lines: Sequence[Line]) -> list[Formula]:
    stated = (known | Declared.of(lines)).names
    used = variables(*(term for line in lines for term in terms_of(line)))
    return Declared(
        random=declared.random - stated,
        functions=declared.functions - stated,
        vectors=declared.bold.intersection(used) - stated,
    ).declarations()


def _is_latex(source: Source) -> bool:
    return isinstance(source, Text) and source.is_latex


def _bare_names(term: Term) -> set[str]:
    """The names that stand somewhere in it with no index."""
    if not isinstance(term, App):
        return {term.name} if isinstance(term, Var) else set()
    if term.op in parser.DECLARATIONS and term.op not in ("let", "iid"):
        return set()
    return set().union(*map(_bare_names, term.args[term.op in ("entry", "call", "iid") :]))


def _refuse_doubtful(
    typed: Sequence[tuple[Text, Line]],
    lines: Sequence[Line],
    integers: Sequence[str],
    families: frozenset[str],
) -> None:
    habits.refuse_merged_letters([text.text for text, _ in typed])
    names = {*integers, *variables(*(term for line in lines for term in terms_of(line)))}
    untyped = [line for line in lines if all(line != other for _, other in typed)]
    if "Delta" in names.difference(variables(*(t for line in untyped for t in terms_of(line)))):
        habits.refuse_increments([text.text for text, _ in typed])
    plain: set[str] = set()
    for text, line in typed:
        habits.refuse_glued_index(text.text, line)
        habits.refuse_loose_marks(text.text)
        pasted.refuse_damage(text.text, text.is_latex)
        if not text.is_latex:
            habits.refuse_plain_habits(text.text, line, integers, text.is_given)
            plain.update(variables(*terms_of(line)) if text.is_guessed else ())
        elif text.is_guessed:
            _refuse_split_names(text.text, line, names)
    own = {*integers, *Declared.of(filter(is_declaration, lines)).names}
    for line in lines[:-1]:  # A given such as `ab == a*b` makes a name of its left side.
        match line:
            case Formula((Var(name), _), ("==",)):
                own.add(name)
    habits.refuse_joined_names(names, plain - own)
    habits.refuse_respelt_names(lines, plain - own, families)


def _refuse_split_names(text: str, line: Line, names: set[str]) -> None:
    """`KL` is one name in plain text, and would be a product in the LaTeX beside it."""
    spelt = re.findall(r"(?<![\\A-Za-z])[A-Za-z]\w+|(?<=\\)var[A-Za-z]+", text, re.ASCII)
    read = {
        part.name for term in terms_of(line) for part in subterms(term) if isinstance(part, Var)
    }
    for word in sorted(names.intersection(spelt) - read):
        if word.partition("_")[0] not in read or "_" not in word:
            spelling = word.replace("_", r"\_")
            raise InputError(
                f"{word} is one name in plain text, but a product or another name in LaTeX: "
                rf"write \mathrm{{{spelling}}} there"
            )


def _as_plain(text: str) -> str:
    def spelt(character: str) -> str:
        words = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").split()
        if len(words) != 4 or words[0] != "GREEK":
            return _PLAIN_SIGNS.get(character, " " if character.isspace() else character)
        letter = words[3].lower().replace("lamda", "lambda")
        return f" {letter if words[1] == 'SMALL' else letter.title()} "

    return re.sub(r"(?<=[a-z]) _|_ (?=[A-Za-z])", "_", "".join(map(spelt, text)))
