"""Text that has a reading, but very likely not its author's. These checks can only refuse."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NoReturn

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Term, variables
from pacsym.syntax.declared import terms_of
from pacsym.syntax.indices import binders
from pacsym.syntax.latex.names import GREEK, LABELS

_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\n": "n", "\r": "r"}
# A tab or a line break is only suspect before the rest of a command.
_EATEN = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"
    r"|\t(heta|au|imes|ext[a-z]*|frac|binom|anh?|ilde|op?|ag|riangleq?|hinspace)(?![A-Za-z])"
    r"|\n(u|eq|e(?!\^)|eg|ot|otin|otag|abla|icefrac|onumber|olimits|orm|leq|geq|ewline)(?![A-Za-z])"
    r"|\r(ho|ight[a-z]*|ceil|floor|angle|[vV]ert|brace|brack|paren|m)(?![A-Za-z])"
)
# Letters with two forms, which are read as one name. Each form in LaTeX and in Unicode.
_FORMS = {
    "phi": (r"\\phi(?![a-z])|[ϕ𝜙]", r"\\varphi|[φ𝜑]"),
    "theta": (r"\\theta|[θ𝜃]", r"\\vartheta|[ϑ𝜗]"),
    "rho": (r"\\rho|[ρ𝜌]", r"\\varrho|[ϱ𝜚]"),
    "kappa": (r"\\kappa|[κ𝜅]", r"[ϰ𝜘]"),
    "pi": (r"\\pi(?![a-z])|[π𝜋]", "𝜛"),
    **{n: (rf"\\{n}", rf"\\var{n}") for n in ("Gamma", "Delta", "Theta", "Lambda", "Phi", "Omega")},
}
_EPSILONS = (r"(?<![A-Za-z])epsilon|[ϵ𝜖]", r"varepsilon|[ε𝜀]")
_NEAR = 200
_SHORT_NAMES = dict.fromkeys(("lam", "lamda", "lmbda"), "lambda") | {"l": "ell"}
_SHORT_NAMES |= dict.fromkeys(("sig", "sigma2"), "sigma")
_INFINITIES = frozenset({"infty", "Inf", "INF", "Infinity", "Infty", "INFINITY"})


def fail(problem: str, text: str, at: int) -> NoReturn:
    start = max(0, at - 50)
    shown = "".join(c if c.isprintable() else " " for c in text[start : at + 30])
    raise InputError(f"{problem}\n  {shown}\n  {' ' * (at - start)}^")


def has_tex(text: str) -> bool:
    """Whether it was typed for TeX, and not only with Unicode signs."""
    return any(sign in text for sign in "\\{}")


def refuse_lost_backslash(text: str) -> None:
    r"""In a Python string without r, and in JSON, `\frac` is a form feed and `rac`."""
    if text.isprintable():
        return
    is_raw = re.search(r"\\[abfnrtv][a-z]", text)
    for found in re.finditer(_EATEN, text):
        if not (is_raw and found[0][0] in "\t\n\r"):
            letter = _ESCAPES.get(found[0][0], f"x{ord(found[0][0]):02x}")
            rest = re.split("[^A-Za-z]", text[found.start() + 1 :][:12])[0]
            fail(
                f"a control character stands where \\{letter}{rest} may have been typed: "
                'in Python write r"...", and in JSON double each backslash',
                text,
                found.start(),
            )


def refuse_commas_in_numbers(text: str) -> None:
    """`min(m, 10,000)` has two arguments to its author, and three to a parser."""
    if "," not in text:
        return
    advice = "write numbers without commas, and put a space after a comma between arguments"
    for found in re.finditer(r"(?<![\w.])\d+, ?0\d\d(?!\d)", text):
        fail(f"{found[0]} is one number or two: {advice}", text, found.start())
    for start, arguments in _lists(text):
        commas = arguments.count(",")
        is_spaced = bool(re.search(r",(\s|\\[ ,;])", arguments))
        for found in re.finditer(r"(?<![\w.^])(\d+),(?=(\d+))", arguments):
            is_thousands = len(found[1]) <= 3 and len(found[2]) == 3 and found[1] != "0"
            if commas > 1 and (is_spaced or is_thousands):
                number = found[0] + found[2]
                fail(f"{number} is one number or two: {advice}", text, start + found.start())


def _lists(text: str) -> Iterator[tuple[int, str]]:
    """The arguments of each min and max, with what is in inner brackets blanked out."""
    for call in re.finditer(r"(min|max)\}?\s*(\\(left|[Bb]igg?l?))?\s*\\?[(\[{]", text):
        depth, kept = 0, []
        for character in text[call.end() : call.end() + 1000]:
            depth += (character in "([{") - (character in ")]}")
            if depth < 0:
                break
            kept.append("#" if depth else character)
        yield call.end(), "".join(kept)


def refuse_loose_marks(text: str) -> None:
    """A power of 1 and a plus after a times have readings, but nobody types them for those."""
    for found in re.finditer(r"(?:\^|\*\*)-?1/\d", text):
        problem = "for a root put brackets round the exponent, and otherwise space out the /"
        fail(problem, text, found.start())
    for found in re.finditer(r"(?<![A-Za-z_^])[A-Za-z]\*(\s*\+|\s+[-−]\s)", text):
        advice = f"write {found[0][0]}_star, or put brackets round the factor"
        fail(f"this star is a mark or a product: {advice}", text, found.start() + 1)


def refuse_plain_habits(
    text: str, line: Term | Formula, integers: Collection[str], is_given: bool
) -> None:
    """What plain syntax reads in one way, and a mathematician in another."""
    for found in re.finditer(r"(?<![\w^.])(\w+)!=|\)!=", text) if "!=" in text else ():
        left, rest = found[1] or "", text[found.end() :][:_NEAR]
        before = text[: found.start()][-_NEAR:]
        is_whole = left.isdigit() or left in (*"ijklmnN", *integers)
        if not left:
            is_whole = bool(re.search(r"(?<!\w)\([^()]*$", before))
        is_filter = bool(re.search(r"\b(if|and)\s+$", before)) and " for " in text
        is_condition = is_given and left.isalpha() and bool(re.fullmatch(r"\s*\w+\s*", rest))
        is_never_factorial = re.match(r"\s*(0(?![\d.])|-)", rest)
        is_called = re.search(r"\b(gamma|factorial)\(", rest)
        may_be = (is_whole and not is_filter and not is_condition) or is_called
        if may_be and not is_never_factorial:
            problem = "this is a factorial or 'not equal': write factorial(...) =, or space out !="
            fail(problem, text, found.end() - 2)
    for found in re.finditer(r"(?<![\d.])\d+\.\d+ ?\.\.|\.\. ?\d+\.\d", text):
        fail("a range holds only integers: for the reals write interval(a, b)", text, found.start())
    for name in sorted(_INFINITIES.intersection(variables(*terms_of(line)))):
        fail(f"{name} would be a variable: infinity is oo", text, text.find(name))


def refuse_glued_index(text: str, line: Term | Formula) -> None:
    """`sum(xi, i, 1, n)` is meant as a sum of entries."""
    is_spaced = (
        "_" in text and "\\" not in text and (" + " in text or " - " in text or " − " in text)
    )
    for found in re.finditer(r"\b(\w+)_([ijkmnt])([-+−]1)\b", text) if is_spaced else ():
        spellings = f"{found[1]}[{found[2]}{found[3]}], or put spaces round the sign"
        fail(f"it is unclear where this subscript ends: write {spellings}", text, found.start())
    for bind in binders([line]):
        names = variables(bind.term.args[0])
        for name in names if bind.kind == "integral" else ():
            if name.endswith(f"_{bind.variable}") and name in text:
                problem = (
                    f"{name} would not depend on {bind.variable}: declare a function, or rename it"
                )
                fail(problem, text, text.find(name))
        if bind.kind == "integral" or len(bind.variable) > 1:
            continue
        for name in names:
            is_glued = len(name) == 2 and name[1] == bind.variable and name[0].isalpha()
            is_word = name in GREEK or name.lower() in LABELS or bind.variable not in "ijkt"
            if is_glued and (not is_word or bind.variable not in names):
                for found in re.finditer(rf"(?<![\\\w{{]){name}\b", text):
                    problem = f"{name} would not depend on the index {bind.variable}"
                    fail(
                        f"{problem}: write {name[0]}[{name[1]}], or rename it", text, found.start()
                    )


def refuse_merged_letters(texts: Sequence[str]) -> None:
    r"""`\phi` and `\varphi` are one name, unless an author uses both, to mean two things."""
    whole = "\n".join(texts)
    pairs = [(text, _EPSILONS) for text in texts if "varepsilon" in text or not text.isascii()]
    if not whole.isascii() or "\\var" in whole:
        pairs += [(whole, forms) for forms in _FORMS.values()]
    for text, forms in pairs:
        found = [{form[0] for form in re.finditer(pattern, text)} for pattern in forms]
        # A keyboard has one form of each letter, so it cannot be set against a command.
        for one, other in ((a, b) for a in sorted(found[0]) for b in sorted(found[1])):
            if one.isascii() == other.isascii():
                raise InputError(
                    f"{one} and {other} would be read as one variable: "
                    "spell it one way, or give one of them another letter"
                )


def refuse_increments(texts: Sequence[str]) -> None:
    r"""In `\Delta y / \Delta x` the two Deltas do not cancel."""
    letters = re.findall(r"(?:Delta(?![A-Za-z])|[Δ∆]) ?([A-Za-z]?)", "\n".join(texts))
    if all(letters) and len(set(letters)) > 1:
        advice = rf"write \Delta_{letters[0]} for a change, or \Delta \cdot {letters[0]}"
        raise InputError(f"Delta {letters[0]} is one quantity or a product: {advice}")


def refuse_joined_names(names: Collection[str], typed: Collection[str]) -> None:
    """Plain `ab` beside `a` and `b` is their product to its author. `typed` are the plain names."""
    for name in sorted(typed):
        if not (name.isalpha() and name.islower()) or name in GREEK or name in LABELS:
            continue
        if len(factors := _factors(name, {*names} - {name})) > 1:
            raise InputError(
                f"{name} would be a variable of its own: for a product write {'*'.join(factors)}, "
                "and otherwise give it another name"
            )


def refuse_respelt_names(
    lines: Sequence[Term | Formula], typed: Collection[str], families: Collection[str]
) -> None:
    """`x0` in the claim and `x_0` in a given are one name to their author."""
    if not any(len(name) > 1 or name == "l" for name in typed):
        return
    groups = [set(variables(*terms_of(line))) for line in lines]
    for name in sorted(typed):
        if (stem := name.rstrip("0123456789")) != name and stem in families:
            raise InputError(f"{name} is no entry of {stem}: write {stem}[{name[len(stem) :]}]")
        others = set().union(*groups).difference(*(group for group in groups if name in group))
        for other in sorted(others):
            if _essence(name) == _essence(other):
                raise InputError(
                    f"{name} and {other} would be two variables: spell them one way, "
                    "or give one of them another name"
                )


def _essence(name: str) -> str:
    letters = re.sub("^(var)?epsilon", "eps", name.replace("_", ""))
    letters = re.sub("^(hat|bar|tilde)(.+)", r"\2\1", letters)
    return _SHORT_NAMES.get(letters, letters)


def _factors(word: str, names: set[str]) -> list[str]:
    """At most three different names that spell the word."""
    if word in names:
        return [word]
    for name in sorted(names):
        if word.startswith(name) and len(word) <= 16:
            rest = _factors(word[len(name) :], names - {name})
            if 0 < len(rest) < 3:
                return [name, *rest]
    return []
