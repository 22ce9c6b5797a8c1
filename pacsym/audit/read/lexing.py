"""TeX source as tokens, without its comments and verbatim text. An annotation is one token."""

from __future__ import annotations

import re
from difflib import get_close_matches

from pacsym.audit.read.stream import ANNOTATION
from pacsym.syntax.latex.tokens import Node, tokenize

VERBATIM = (
    *("verbatim", "verbatim*", "Verbatim", "Verbatim*", "BVerbatim", "spverbatim", "lstlisting"),
    *("minted", "filecontents", "filecontents*", "pycode", "luacode", "asy", "Sinput", "Soutput"),
)
_OPTIONS = r"(?:\[[^\[\]\n]*\])?"
_SPECIAL = (
    rf"\\begin ?\{{(?P<verbatim>{'|'.join(map(re.escape, VERBATIM))})\}}(?!\}})"
    rf"|\\(?:verb\*?|(?:Verb|lstinline|mint(?:inline)?(?={_OPTIONS}\{{)){_OPTIONS}"
    r"(?:(?<!lstinline)\{\w+\})?)"
    r"(?:(?P<mark>[^\sA-Za-z{\[]).*?(?P=mark)|\{(?:[^{}\n]|\{[^{}\n]*\})*\})"
    r"|\\(?:url|href|path|nolinkurl|lstinline)\{[^{}\n]*\}"
    rf"|\\(?:MakeShortVerb|DefineShortVerb|lstMakeShortInline){_OPTIONS}\{{?\\?(?P<short>[|!+@\"])\}}?"
    r"|(?P<internal>\\[A-Za-z]*@[A-Za-z@]*[A-Za-z])"
    r"|(?P<escape>\\.)|%(?P<comment>.*)(?:\n[ \t]*(?![ \t\n]))?"
)
_PATTERN = re.compile(_SPECIAL)
_ANNOTATION = re.compile(r"[%\s]*(p\w+)(\s*:|(?= (assume|let|log|skip|check)\b))", re.IGNORECASE)


def lex(text: str, start: int) -> list[Node]:
    tokens: list[Node] = []
    pattern, unclosed = _PATTERN, set()
    position = search = 0
    while found := pattern.search(text, search):
        search, name = found.end(), found["verbatim"]
        if found["escape"] or name in unclosed:
            continue
        if name:
            if (end := text.find(rf"\end{{{name}}}", search)) < 0:
                unclosed.add(name)  # The expander reports it.
                continue
            search = end + len(rf"\end{{{name}}}")
        tokens += tokenize(text[position : found.start()], start + position)
        position = search
        if found["internal"]:
            tokens.append(Node(found[0], start + found.start()))
        elif found["short"]:
            pattern = re.compile(rf"{_SPECIAL}|[{found['short']}].*?[{found['short']}]")
        tokens += annotation(found["comment"] or "", start + found.start() + 1)
    return tokens + tokenize(text[position:], start + position)


def annotation(comment: str, start: int) -> list[Node]:
    """The token for a comment that starts with `pacsym:`, or with a near miss of it."""
    label = _ANNOTATION.match(comment)
    if not label or not get_close_matches(label[1].lower(), ["pacsym"], cutoff=0.8):
        return []
    body = re.split(r"(?<!\\)%", comment[label.end() :])[0].replace("$", " ")
    fault = "" if label[1].lower() == "pacsym" and label[2] else "write `pacsym:` at its start"
    return [Node(ANNOTATION, start, (tuple(tokenize(body, start + label.end())),), fault=fault)]
