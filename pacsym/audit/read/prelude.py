"""What LaTeX and common packages define, so far as it changes which formulas are typeset."""

from __future__ import annotations

from pacsym.audit.read.definitions import CODE
from pacsym.audit.read.lexing import VERBATIM
from pacsym.audit.read.meanings import Macro
from pacsym.syntax.latex.tokens import tokenize

PRELUDE = r"""
\def\empty{} \def\@empty{} \def\detokenize#1{#1}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{}
\def\AtBeginDocument#1{#1} \def\AtEndPreamble#1{#1} \def\AfterEndPreamble#1{#1}
\def\texorpdfstring#1#2{#1} \newcommand\index[2][]{} \def\hypersetup#1{} \def\sout#1{}
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname}
\def\provideboolean#1{\ifcsname if#1\endcsname\else\newboolean{#1}\fi}
\def\setboolean#1#2{\ifcsname#1#2\endcsname\else\newboolean{#1}\fi\csname#1#2\endcsname}
\def\booltrue#1{\setboolean{#1}{true}} \def\boolfalse#1{\setboolean{#1}{false}}
\let\newbool\newboolean \let\providebool\provideboolean \let\setbool\setboolean
\let\newtoggle\newboolean \let\providetoggle\provideboolean \let\settoggle\setboolean
\let\toggletrue\booltrue \let\togglefalse\boolfalse
\def\DeclareOption#1#2{\expandafter\def\csname ds@#1\endcsname{#2}}
\def\IfValueT#1#2{\IfValueTF{#1}{#2}{}} \def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}}
"""
CLASSES = {
    "exam": r"\newif\ifprintanswers \let\printanswers\printanswerstrue"
    r"\let\noprintanswers\printanswersfalse",
    "beamer": r"\newcommand\note[2][]{}",
}
# By package and option. The option "" is always given.
PACKAGES = {
    ("changes", ""): r"\newcommand\added[2][]{#2}\newcommand\deleted[2][]{}"
    r"\newcommand\replaced[3][]{#2}",
    ("todonotes", "disable"): r"\newcommand\todo[2][]{}",
}
# The exam class's environments for solutions.
ANSWERS = tuple(
    f"solution{kind}" for kind in ("", "orbox", "orlines", "ordottedlines", "orgrid", "box")
)


def built_in_macros() -> dict[str, Macro]:
    macros = {rf"\begin{{{name}}}": CODE for name in (*VERBATIM, "alltt", "CCSXML")}
    macros[r"\begin{comment}"] = Macro((), hides="it is a comment")
    # Within a definition, \align ... \endalign stands for the environment.
    for display in ("equation", "align", "gather", "multline", "eqnarray", "displaymath"):
        for name in (display, f"{display}*"):
            macros[f"\\{name}"] = Macro(tuple(tokenize(rf"\begin{{{name}}}")))
            macros[rf"\end{name}"] = Macro(tuple(tokenize(rf"\end{{{name}}}")))
    return macros
