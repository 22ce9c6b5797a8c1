"""A derivation as aligned text and as aligned LaTeX that fits a page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from pacsym.derivation.draft import Draft
from pacsym.derivation.state import State
from pacsym.derivation.steps import Line, Standing
from pacsym.derivation.typesetting import aligned, prose, stack, width_of, wrap
from pacsym.kernel.language.terms import Formula
from pacsym.syntax.declared import Declared
from pacsym.syntax.latex.printer import LATEX_SIGNS

_SIGNS = LATEX_SIGNS | {
    "=": "=",
    "=>": r"\Longrightarrow",
    "<==": r"\Longleftarrow",
    "<=>": r"\Longleftrightarrow",
}
# Widths are in average letters of text. The page is the output area of a 900 pixel window.
_PAGE = 92
_GUTTERS = 20  # for the sign, the verdict and the gaps between the columns
_COLUMNS = 98  # of plain text
_NARROWEST_REASON = 26
_Text = TypeVar("_Text")
_STATING = ("have", "induct", "use", "obtain", "end", "qed")
_OPENINGS = {
    **{word: word for word in ("have", "fix", "suppose", "case", "take", "forget", "show")},
    "induct": "by induction,",
    "induction": "show by induction",
    "obtain": "pick",
    "specialise": "put in",
    "qed": "so",
}
_ENDINGS = {"show": "that shows it", "induction": "that is the step", "case": "that ends the case"}


@dataclass(frozen=True)
class Page:
    state: State
    start: Line | None
    drafts: Sequence[Draft]
    # Between the first line of the chain and the last.
    sign: str
    standing: Standing
    rests_on: Sequence[str]
    provisos: Sequence[str]
    is_open: bool

    @property
    def steps(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.word == "step"]

    def runs(self) -> Iterator[tuple[bool, list[Draft]]]:
        """The rows that are shown, in stretches of steps and of other lines."""
        rows = [draft for draft in self.drafts if draft.word not in ("enter", "leave")]
        yield from ((k, list(run)) for k, run in groupby(rows, lambda row: row.word == "step"))
        if self.start is not None and not self.steps:
            yield True, []

    def summary(self) -> list[str]:
        """A sentence, and the entries to list under it. Backticks mark the formulas."""
        if not self.drafts:
            return []
        if self.is_open:
            head = "Not finished: qed is still to come" + (
                ". It rests on:" if self.rests_on else "."
            )
        elif self.standing == "unknown":
            head = "Not established. It rests on:"
        elif self.standing == "proved":
            head = "Every step is proved" + (", from:" if self.rests_on or self.provisos else ".")
        else:
            head = "It rests on what is not proved here:"
        return [head, *self.rests_on, *(f"proviso: {_marked(text)}" for text in self.provisos)]

    def text(self) -> str:
        write, lines = self.state.notation.text, []
        hypotheses = [*map(write, self.state.given), *(f"{n} integer" for n in self.state.integers)]
        lines += [f"given {', '.join(hypotheses)}"] * bool(hypotheses)
        lines += [f"goal {write(self.state.goal)}"] if self.state.goal else []
        for is_chain, rows in self.runs():
            lines += [f"    {write(rows[0].before if rows else self.start)}"] if is_chain else []  # type: ignore[arg-type]
            for row in rows:
                indent = "  " * len(row.state.blocks)
                stated = " ".join(_sentence(row, str, write)).replace(" ,", ",")
                since = row.condition and f"(as {', '.join(map(write, row.condition))})"
                note = " ".join(filter(None, [f"[{row.standing}]", row.reason, since or ""]))
                notes = [note, *_doubts(row)] if _is_judged(row) else [row.reason]
                stated = f"{row.sign:<3} {write(row.line)}" if is_chain else indent + stated
                if not is_chain and len(stated) + len(notes[0]) < _COLUMNS:
                    stated = f"{stated}  {notes.pop(0)}".rstrip()
                lines += [stated, *(f"{indent}      {line}" for line in notes if line)]
        if self.start is not None and len(self.steps) > 1 and not self.state.goal:
            lines.append(f"so {write(self.start)}  {self.sign}  {write(self.steps[-1].line)}")
        lines += (f"{'  ' * bool(place)}{line}" for place, line in enumerate(self.summary()))
        return "\n".join(lines).replace("`", "")

    def latex(self) -> str:
        write, blocks = self.state.notation.latex, []
        hypotheses = [*map(write, self.state.given)]
        hypotheses += [self.prose(f"`{n}`")[0] + r" \in \mathbb{Z}" for n in self.state.integers]
        if hypotheses:
            words = [item + r",\;" for item in hypotheses[:-1]] + hypotheses[-1:]
            blocks.append(stack(wrap([r"\textbf{Given}\;", *words], _PAGE)))
        if self.state.goal:
            blocks.append(stack(wrap([r"\textbf{Goal}\;\;", *self.links(self.state.goal)], _PAGE)))
        for is_chain, rows in self.runs():
            blocks += [self.chain(rows)] if is_chain else map(self.statement, rows)
        if self.start is not None and len(self.steps) > 1 and not self.state.goal:
            first, last = write(self.start), write(self.steps[-1].line)
            gap = r"\;" if isinstance(self.start, Formula) else ""
            words = [rf"\textbf{{So}}\;\; {first}", f"{{}} {gap}{_SIGNS[self.sign]}{gap} {last}"]
            blocks.append(stack(wrap(words, _PAGE)))
        if summary := self.summary():
            lines = wrap(self.prose(summary[0]), _PAGE)
            for entry in summary[1:]:
                lines += [rf"\quad {line}" for line in wrap(self.prose(entry), _PAGE - 4)]
            blocks.append(stack(lines))
        return aligned([f"& {block}" for block in blocks], gap="8pt")

    def links(self, line: Line) -> list[str]:
        """A chain of relations may break before any of its signs."""
        write = self.state.notation.latex
        if not isinstance(line, Formula) or not line.signs or width_of(write(line)) < _PAGE - 16:
            return [write(line)]
        pairs = zip(line.signs, line.terms[1:], strict=True)
        return [write(line.terms[0]), *(rf"{{}} {_SIGNS[s]} {write(term)}" for s, term in pairs)]

    def statement(self, row: Draft) -> str:
        """A line that is no step, with its verdict beside it if there is room, and else below."""
        depth, words = len(row.state.blocks), []
        pieces = _sentence(row, lambda text: [text], self.links)
        for place, piece in enumerate(pieces):
            is_prose = piece in _sentence(row, lambda text: [text], lambda _: [])
            if is_prose:
                text = piece[0] if place else piece[0][0].upper() + piece[0][1:]
                piece = self.prose(f"{text} ")
                piece[0] = r"\;" * (bool(place) and text != ",") + piece[0]
            words += piece
        room = _PAGE - 4 * depth
        lines, note = wrap(words, room), self.note(row)
        lines[1:] = [rf"\qquad {line}" for line in lines[1:]]
        note = [rf"\textbf{{{row.standing}}}\;\;", *note] if _is_judged(row) else note
        if note and width_of(lines[-1] + "".join(note)) + 4 <= room:
            lines[-1] += r"\qquad " + wrap(note, room)[0]
        elif note:
            lines += (rf"\qquad {line}" for line in wrap(note, room - 4))
        lines += (
            rf"\qquad {x}" for doubt in _doubts(row) for x in wrap(self.prose(doubt, row), room)
        )
        return r"\qquad " * depth + stack(lines)

    def chain(self, steps: Sequence[Draft]) -> str:
        write = self.state.notation.latex
        start = write(steps[0].before if steps else self.start)  # type: ignore[arg-type]
        formulas = [write(row.line) for row in steps]
        room = _PAGE - _GUTTERS - max(map(width_of, [start, *formulas]))
        rows = [rf"& \; {start}"]
        for row, formula in zip(steps, formulas, strict=True):
            left, verdict = rf"{_SIGNS[row.sign]} & \; {formula}", rf"\textbf{{{row.standing}}}"
            beside = room >= _NARROWEST_REASON
            width = room if beside else _PAGE - _GUTTERS / 2
            note = wrap([verdict + r"\;\;"] * (not beside) + self.note(row), width)
            note += (line for doubt in _doubts(row) for line in wrap(self.prose(doubt, row), width))
            rows.append(
                f"{left} && {verdict} && {stack(note)}"
                if beside
                else rf"{left} \\ & \qquad {stack(note)}"
            )
        return aligned(rows, gap="5pt")

    def note(self, row: Draft) -> list[str]:
        words = self.prose(row.reason, row)
        if row.condition:
            since = [self.state.notation.latex(formula) for formula in row.condition]
            words += [r"\text{ (as }" if words else r"\text{(as }"]
            words += [item + r",\;" for item in since[:-1]] + [since[-1] + r"\text{)}"]
        return words

    def prose(self, text: str, row: Draft | None = None) -> list[str]:
        local = [f for draft in ([row] if row else self.drafts) for f in draft.after.local]
        declared = Declared.of([*self.state.given, *local])
        return prose(text, lambda plain: self.state.notation.latex_of_text(plain, declared))


def _sentence(
    row: Draft, say: Callable[[str], _Text], write: Callable[[Line], _Text]
) -> list[_Text]:
    """The words and formulas of a line that is no step."""
    match row.word, row.parts:
        case "step", _:
            return []
        case "let", _:
            head, body = row.line.condition.args  # type: ignore[union-attr]
            return [say("let"), write(Formula((head, body), ("==",)))]
        case "use", (name,):
            return [say(f"by {name},"), write(row.line)]
        case "end", (str(opener),):
            return [say(_ENDINGS[opener])]
        case "qed", _:
            return [say("so the goal holds" if row.standing == "proved" else "the goal")]
        case "obtain", conditions:
            rest = [piece for c in conditions for piece in (say("with"), write(c))]  # type: ignore[arg-type]
            return [say("pick"), write(row.line), *rest]
        case "fix" | "take" | "specialise", parts:
            items = (say(part) if isinstance(part, str) else write(part) for part in parts)
            listed = [piece for item in items for piece in (say(","), item)]
            return [say(_OPENINGS[row.word]), *listed[1:]]
    return [say(_OPENINGS[row.word]), write(row.line)]


def _is_judged(row: Draft) -> bool:
    return row.word in ("step", *_STATING) or row.standing != "proved"


def _doubts(row: Draft) -> list[str]:
    if row.doubt is None:
        return []
    why, goal = row.doubt
    return [why, *([f"left to show: `{goal}`"] if goal else [])]


def _marked(proviso: str) -> str:
    mean, _, ranges = proviso.partition(" is finite")
    return f"`{mean}` is finite" + "".join(f" for `{r}`" for r in ranges.split(" for ")[1:])
