"""The commands that the reader knows, and the one spelling that it gives each."""

from __future__ import annotations

from pacsym.kernel.language.terms import FUNCTIONS
from pacsym.syntax.latex.names import ACCENTS, GREEK
from pacsym.syntax.spellings import SPELLINGS


def commands(words: str) -> tuple[str, ...]:
    return tuple("\\" + word for word in words.split())


_SPELLINGS = {
    "<=": "le leq leqslant leqq",
    ">=": "ge geq geqslant geqq",
    "<": "lt lneq",
    ">": "gt gneq",
    "!=": "ne neq",
    ":=": "coloneqq coloneq triangleq eqqcolon doteq colonequals",
    "*": "cdot ast cdotp centerdot star",
    ":": "vcentcolon",
    "/": "div slash",
    "|": "vert mid",
    "(": "lparen",
    ")": "rparen",
    "[": "lbrack",
    "]": "rbrack",
    "'": "prime",
    r"\|": "Vert",
    r"\{": "lbrace",
    r"\}": "rbrace",
    r"\\": "cr newline",
    r"\left": "mleft",
    r"\right": "mright",
    r"\frac": "dfrac tfrac cfrac nicefrac sfrac",
    r"\binom": "dbinom tbinom",
    r"\varepsilon": "epsilon eps upepsilon upvarepsilon",
    r"\phi": "varphi",
    r"\theta": "vartheta",
    r"\rho": "varrho",
    **{f"\\{name}": f"var{name}" for name in ("Gamma", "Delta", "Theta", "Lambda", "Phi", "Omega")},
    r"\hat": "widehat",
    r"\bar": "overline",
    r"\tilde": "widetilde",
    r"\vec": "overrightarrow",
    r"\mathbf": "boldsymbol bm pmb",
    r"\mathbb": "mathbbm mathds Bbb",
    r"\mathrm": "mathit mathsf mathtt mathnormal operatorname",
    r"\text": "textrm textit textbf textsf texttt textsc textup textnormal mbox hbox emph",
    r"\overset": "stackrel underset",
    r"\quad": "qquad hfill",
    r"\dots": "ldots cdots dotsb dotsc dotsm vdots hdots",
    r"\implies": "Rightarrow Longrightarrow therefore",
    r"\impliedby": "Leftarrow Longleftarrow",
    r"\iff": "Leftrightarrow Longleftrightarrow",
}
SYNONYMS = {old: new for new, words in _SPELLINGS.items() for old in commands(words)} | {"=": "=="}
# Signs typed as several characters, longest first.
LIGATURES = {
    ("<", "=", ">"): r"\iff",
    (".", ".", "."): r"\dots",
    ("<", "="): "<=",
    (">", "="): ">=",
    ("=", "="): "==",
    ("=", ">"): r"\implies",
    (":", "="): ":=",
    ("=", ":"): ":=",
    ("<", "<"): r"\ll",
    (">", ">"): r"\gg",
    ("-", ">"): r"\to",
    (r"\not", "="): "!=",
}
SYMBOLS = {command: name for name, command in GREEK.items()}

SPACES = frozenset(
    {"~", *commands(", ; : ! > / thinspace medspace thickspace enspace enskip space")}
)
OVERLAYS = frozenset(commands("alert only onslide uncover visible"))
INVISIBLE = OVERLAYS | frozenset(
    commands(
        "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qed "
        "qedhere allowbreak displaybreak nobreak relax strut mathstrut protect small footnotesize "
        "large Large normalsize mathop mathbin mathrel mathord mathopen mathclose ensuremath smash "
        "boxed lefteqn mathclap mathllap mathrlap shoveleft shoveright middle "
        "xspace footnotemark cancel bcancel xcancel pause num "
        "scriptsize tiny hfil"
    )
)
# Commands that vanish together with their first argument.
ASIDES = frozenset(
    commands("label color textcolor mathcolor hspace vspace phantom hphantom vphantom mspace")
)
SIZES = frozenset(
    [r"\left", r"\right"]
    + [size + side for size in commands("big Big bigg Bigg") for side in ("", "l", "r", "m")]
)
# Old switches, such as {\cal H}, with the command that does the same.
SWITCHES = {
    **dict.fromkeys(commands("rm it sf tt"), r"\mathrm"),
    r"\cal": r"\mathcal",
    r"\bf": r"\mathbf",
}
INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
SUFFIXES = {command: suffix for suffix, command in ACCENTS.items()}
ARITIES = {
    **dict.fromkeys(commands("frac binom overset"), 2),
    **dict.fromkeys((*commands("sqrt mathrm underbrace overbrace"), *SUFFIXES), 1),
}
# Commands whose argument is prose.
PROSE = frozenset(commands("text tag footnote intertext shortintertext"))
# Marks of layout that may part two formulas.
GAPS = frozenset({"&", r"\\", r"\quad"})

BRACKETS = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    **{rf"\l{kind}": rf"\r{kind}" for kind in ("floor", "ceil", "vert", "Vert", "angle")},
}
# Functions that may stand before an argument without brackets, with their plain names.
PREFIX_FUNCTIONS = {
    command: name
    for name, row in SPELLINGS.items()
    for command in commands(row.prefixes)
    if name in FUNCTIONS
}
TRIGONOMETRIC = commands("sin cos tan arctan atan")
# Functions that are spelt out, as in plain syntax, and always take brackets.
CALLS = {
    f"\\{name}": name
    for name in ("min", "max", "abs", "floor", "ceil", "factorial", "binomial", "lambertw")
}
# Words that are never a product of their letters.
FUNCTION_WORDS = {
    **{command[1:]: command for command in (*PREFIX_FUNCTIONS, *CALLS) if command != r"\surd"},
    "sqrt": r"\surd",
}
_FOREIGN_WORDS = (
    "sin cos tan arcsin arccos arctan lim sup inf arg argmin argmax det dim mod gcd sign sgn sum "
    "Pr Prob Var Cov poly and for if iff all where when then with else since or "
    # Functions outside the language, which would otherwise come apart into a product.
    "asin acos asinh acosh atanh arsinh arcosh artanh arcsinh arccosh arctanh cot sec csc coth "
    "sech csch sinc logit expit expm softmax softplus polylog"
)
FOREIGN_WORDS = frozenset(_FOREIGN_WORDS.split())
NAME_WORDS = frozenset({"OPT", "opt", "LHS", "RHS", "ERM", "err", "VCdim", "Ldim", "size"})
GREEK_WORDS = {name: command for name, command in GREEK.items() if name != "ell"}
GREEK_WORDS |= dict.fromkeys(("epsilon", "varepsilon"), GREEK["eps"])
