r"""How symbols are named in plain syntax: `\hat\epsilon_t` is `eps_hat_t`, `m'` is `m_prime`."""

from __future__ import annotations

import re

from pacsym.kernel.language.terms import App, Term, Var

_LOWER = (
    "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "chi psi omega"
)
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
# The plain name of each letter that TeX writes as a command, with that command.
GREEK = {name: f"\\{name}" for name in f"{_LOWER} {_UPPER} ell".split()} | {"eps": r"\varepsilon"}
# The suffix of each accent and alphabet, with its command.
ACCENTS = {name: f"\\{name}" for name in ("hat", "bar", "tilde", "dot", "vec", "check")} | {
    name: f"\\math{name}" for name in ("cal", "bb", "bf", "frak", "scr")
}
# The suffix of each mark that is set high, with its LaTeX.
MARKS = {"prime": "'", "star": "^{*}"}
# Subscripts that are words, whatever indices their letters may be.
_LABELS = "min max opt vc kl erm avg err emp new old in out lo hi low high tot ls ub lb eff sup inf"
LABELS = frozenset(_LABELS.split())
# Letters that are taken for functions when a bracket follows.
FUNCTION_LETTERS = frozenset({"f", "g", "h", "O", "o", "Gamma", "Omega", "Theta"})

_ITERATES = (*"pwxyzDW", "ell", "theta")
# Words that the reader would give back in another spelling.
_RESPELT = ("sqrt", "epsilon", "varepsilon")
_LETTER = "|".join(["[A-Za-z]", *GREEK])
_DECORATED = (
    rf"(?P<letter>{_LETTER})(?:_(?P<accent>{'|'.join(ACCENTS)}))?"
    rf"(?:_(?P<mark>{'|'.join(MARKS)}))?(?:_(?P<subscript>[A-Za-z]+|[0-9]+))?"
)


def other_meaning(name: str, raised: str) -> str:
    """What a variable with this superscript often stands for, if not a power."""
    if raised == "T" and re.fullmatch("[u-zAUVWX]|theta", name.partition("_")[0]):
        return "a transpose"
    if re.fullmatch(r"C_([a-z]|\d+[a-z]|[a-z]_(plus|minus)_\w+)", name):
        return "a binomial coefficient"
    return ""


def raised_meaning(base: Term, raised: str) -> str:
    """The same for an entry, and for `w_i^t`, whose t is often a round."""
    match base:
        case App("entry", (Var(name), *_)):
            if raised == "T" and other_meaning(name, raised):
                return "a transpose"
        case Var(name) if name.endswith(("_i", "_j")):
            pass
        case _:
            return ""
    is_round = re.fullmatch(r"t ?([-+] ?1)?", raised) and name.partition("_")[0] in _ITERATES
    return "an index" if is_round else ""


def name_to_latex(name: str, indices: frozenset[str] = frozenset()) -> str:
    """A variable, inside sums over `indices`: it must not seem to depend on one of these."""
    parts = re.fullmatch(_DECORATED, name)
    subscript = (parts and parts["subscript"]) or ""
    if not parts or subscript in _RESPELT or indices & {subscript, *subscript}:
        return r"\mathit{" + name.replace("_", r"\_") + "}"
    text = GREEK.get(parts["letter"], parts["letter"])
    if parts["accent"]:
        text = f"{ACCENTS[parts['accent']]}{{{text}}}"
    if subscript:
        is_word = len(subscript) > 1 and subscript.isalpha()
        written = GREEK.get(subscript, rf"\mathrm{{{subscript}}}" if is_word else subscript)
        text += f"_{{{written}}}"
    return text + MARKS.get(parts["mark"], "")
