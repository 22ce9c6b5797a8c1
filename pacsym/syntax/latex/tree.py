"""Tokens to a tree: one spelling for each sign, commands with their arguments, brackets paired.

Nothing is refused here but too deep a nesting. What is malformed stays in the tree as a loose
token, so that in a document it spoils only its own side of a relation.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pacsym.kernel import limits
from pacsym.syntax.latex import vocabulary as words
from pacsym.syntax.latex.names import FUNCTION_LETTERS
from pacsym.syntax.latex.phrases import LATEX_SIGNS
from pacsym.syntax.latex.tokens import Node, Nodes, Unreadable, from_unicode

_SPELT = {**words.FUNCTION_WORDS, **words.GREEK_WORDS}
# Short words count only on their own: `mu` is Greek, but `amu` is a product.
# Nor is `cost` a cosine.
_EMBEDDED = sorted(
    (w for w in _SPELT if (len(w) > 2 or w == "ln") and _SPELT[w] not in words.TRIGONOMETRIC),
    key=len,
)
_WORD = re.compile("|".join([*reversed(_EMBEDDED), "."]))
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_DEFINING = re.compile(r"def|Delta|triangle|!", re.IGNORECASE)
# Optional arguments that only change the looks. Beamer's <2-> arrives with -> as one sign.
_OPTIONS = {
    **dict.fromkeys(words.OVERLAYS, r"<[-+.,\d]+(>|\\to)"),
    **dict.fromkeys(words.commands("smash color textcolor"), r"\[[A-Za-z]+\]"),
    r"\\": r"\[-?[\d.]+[a-z]{2}\]",
}
_CLOSERS = frozenset(words.BRACKETS.values())


def build(tokens: Sequence[Node]) -> Nodes:
    return _sequence(_braces(list(from_unicode(tokens))))


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        for argument in node.args:
            yield from walk(argument)


def source(nodes: Sequence[Node]) -> str:
    """LaTeX for the nodes, the same however they were spaced and spelt."""
    pieces = []
    for node in nodes:
        text = {**LATEX_SIGNS, "*": r"\cdot"}.get(node.text, node.text)
        inside = [source(argument) for argument in node.args]
        if node.closer:
            pieces += [text, inside[0], node.closer]
        elif node.text in words.PROSE and node.args:
            pieces += [text, "{", "".join(token.text for token in node.args[0]), "}"]
        elif node.text == r"\sqrt" and len(inside) == 2:
            pieces += [text, f"[{inside[1]}]{{{inside[0]}}}"]
        elif node.text not in words.GAPS:
            pieces += [text, *(f"{{{part}}}" for part in inside if node.text not in LATEX_SIGNS)]
    return join(pieces)


def join(pieces: Sequence[str]) -> str:
    """Put pieces of LaTeX together, keeping a command apart from a letter after it."""
    joined = [""]
    for piece in filter(None, pieces):
        if piece[0].isalpha() and re.search(r"\\[A-Za-z]+$", joined[-1]):
            joined.append(" ")
        joined.append(piece)
    return "".join(joined)


def is_digit(node: Node) -> bool:
    return len(node.text) == 1 and node.text in "0123456789"


def _is_letter(node: Node) -> bool:
    return len(node.text) == 1 and node.text.isascii() and node.text.isalpha()


def _is_operator(node: Node) -> bool:
    r"""Whether braces around it, as in `{\mathbb{E}}[X]` or `{=}`, can only be for its looks."""
    is_function = node.text in (*words.PREFIX_FUNCTIONS, *words.CALLS, r"\Pr", r"\mathrm")
    is_letter = node.name in (*FUNCTION_LETTERS, "P") or node.name.endswith(("_bb", "_cal"))
    return is_function or is_letter or node.text in (*LATEX_SIGNS, ":=", *"+-*/|.!:")


def _braces(tokens: Sequence[Node]) -> Nodes:
    levels: list[list[Node]] = [[]]
    for token in tokens:
        if token.text == "{":
            _check_depth(len(levels), token)
            levels.append([token])
        elif token.text == "}" and len(levels) > 1:
            opener, *inside = levels.pop()
            levels[-1].append(opener._replace(args=(tuple(inside),), closer="}"))
        else:
            levels[-1].append(token)
    return tuple(node for level in levels for node in level)


def _check_depth(depth: int, node: Node) -> None:
    if depth > limits.BRACKET_DEPTH:
        raise Unreadable(f"the formula nests more than {limits.BRACKET_DEPTH} levels deep", node.at)


def _flat(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield Node(node.text, node.at)
        if node.closer:
            yield from _flat(node.args[0])
            yield Node(node.closer, node.at)


def _inside(node: Node) -> Nodes:
    return node.args[0] if node.closer == "}" else (node,)


def _sequence(raw: Nodes, depth: int = 0) -> Nodes:
    for position, node in enumerate(raw):
        _check_depth(depth, node)
        if node.text in words.INFIX:
            sides = _sequence(raw[:position], depth + 1), _sequence(raw[position + 1 :], depth + 1)
            return (Node(words.INFIX[node.text], node.at, sides),)
    for position, node in enumerate(raw):
        if node.text in words.SWITCHES:
            rest = Node("{", node.at, (raw[position + 1 :],), "}")
            raw = (*raw[:position], node._replace(text=words.SWITCHES[node.text]), rest)
            break
    return _brackets(_Binder(_spell(_canonical(raw)), depth).nodes(), depth)


def _canonical(raw: Nodes) -> list[Node]:
    """Drop white space, remembering where it was, and give each sign one spelling."""
    nodes: list[Node] = []
    position, spaced = 0, False
    while position < len(raw):
        node = raw[position]
        ahead = tuple(token.text for token in raw[position : position + 3])
        signs = next((run for run in (ahead, ahead[:2]) if run in words.LIGATURES), ())
        text = words.LIGATURES.get(signs) or words.SYNONYMS.get(node.text, node.text)
        if ahead[:2] == (r"\textbf", "{") and len(source(_inside(raw[position + 1]))) == 1:
            text = r"\mathbf"
        if ahead[:2] == ("!", "=") and spaced:
            signs, text = ahead[:2], "!="
        position += len(signs) or 1
        if text.lstrip("\\").isspace() or text in words.SPACES:
            digits = "".join("d" if is_digit(n) else " " for n in raw[position - 2 : position + 4])
            spaced = not (text == r"\," and digits.rstrip() == "d ddd")
        else:
            nodes.append(node._replace(text=text, spaced=spaced, name=words.SYMBOLS.get(text, "")))
            spaced = False
    return nodes


def _spell(nodes: list[Node]) -> list[Node]:
    """Find the functions and Greek letters that were typed without a backslash."""
    result: list[Node] = []
    start = 0
    while start < len(nodes):
        end = start + 1
        if not _is_letter(nodes[start]):
            result.append(nodes[start])
        else:
            while end < len(nodes) and _is_letter(nodes[end]) and not nodes[end].spaced:
                end += 1
            result += _run_of_letters(nodes[start:end])
        start = end
    return result


def _run_of_letters(letters: list[Node]) -> Iterator[Node]:
    run = "".join(letter.text for letter in letters)
    is_word = run in _SPELT or run in words.FOREIGN_WORDS or run in words.NAME_WORDS
    position = 0
    for piece in [run] if is_word else _WORD.findall(run):
        first, position = letters[position], position + len(piece)
        if len(piece) == 1:
            yield first._replace(name=piece)
        else:
            # Kept so that e^eps, where TeX raises one letter, can be refused.
            yield _word(piece, first)._replace(fault="spelt")


def _word(word: str, place: Node) -> Node:
    if word in _SPELT or word in words.FOREIGN_WORDS:
        text = _SPELT.get(word, "\\" + word)
        return Node(text, place.at, name=words.SYMBOLS.get(text, ""), spaced=place.spaced)
    if len(word) == 1 and word.isalpha():
        return Node(word, place.at, name=word, spaced=True)
    letters = tuple(Node(letter.replace("_", r"\_"), place.at) for letter in word)
    return Node(r"\mathrm", place.at, (letters,), name=word, spaced=True)


class _Binder:
    """Gives each command its arguments, as TeX would."""

    def __init__(self, raw: list[Node], depth: int) -> None:
        self.pending = raw[::-1]
        self.depth = depth
        self.last = ""

    def ahead(self, distance: int = 0) -> Node:
        return self.pending[-1 - distance] if distance < len(self.pending) else Node("", -1)

    def skip(self, text: str) -> bool:
        return self.ahead().text == text and bool(self.pending.pop())

    def nodes(self) -> list[Node]:
        nodes: list[Node] = []
        while self.pending:
            nodes += self.bind()
            if [node.text for node in nodes[-2:]] == [":", "=="]:  # As in \mathrel{\mathop:}=.
                nodes[-2:] = [nodes[-1]._replace(text=":=")]
            self.last = nodes[-1].text if nodes else ""
        return nodes

    def bind(self) -> Nodes:
        node = self.pending.pop()
        text = node.text
        if text in _OPTIONS:
            self.skip_option(_OPTIONS[text])
        if text in words.INVISIBLE:
            return ()
        if text in words.SIZES or (text == r"\qty" and self.ahead().text in ("(", "[")):
            return self.sized(node)
        if node.closer:
            return self.group(node, self.last in words.PREFIX_FUNCTIONS)
        if node.name or not self.pending:
            return (node._replace(fault=""),)
        if text in words.ASIDES or text in words.PROSE or text == r"\mathrm":
            self.skip("*")
        if text in words.ASIDES and self.pending:
            self.pending.pop()
            return ()
        if text in (r"\mathrm", *words.PROSE) and self.pending:
            return self.lettering(node)
        if text == "*" and self.skip("*"):
            return (self.script(node._replace(text="^")),)
        if text in ("^", "_"):
            return (self.script(node),)
        if text in (r"\begin", r"\end"):
            label = Node(r"\text", node.at, (tuple(_flat(_inside(self.pending.pop()))),))
            return (node._replace(args=((label,),)),)
        return self.command(node) if text in words.ARITIES else (node._replace(fault=""),)

    def skip_option(self, pattern: str) -> None:
        if found := re.match(pattern, "".join(node.text for node in self.pending[:-12:-1])):
            del self.pending[-len(found[0].replace(r"\to", ">")) :]

    def group(self, node: Node, is_argument: bool) -> Nodes:
        inside = _sequence(node.args[0], self.depth + 1)
        if len(inside) == 1 and inside[0].text == ",":
            return (Node("{,}", node.at),)
        is_switch = any(token.text in words.SWITCHES for token in node.args[0])
        is_needless = len(inside) == 1 and (is_switch or _is_operator(inside[0]))
        is_needless |= [part.text for part in inside] == [r"\log", "_"]
        if not inside or (is_needless and not is_argument):
            return inside
        return (node._replace(args=(inside,)),)

    def sized(self, size: Node) -> Nodes:
        if not self.pending or self.skip("."):
            return ()
        side = "l" if size.text.endswith(("left", "l")) else ""
        side = "r" if size.text.endswith(("right", "r")) else side
        kind = {"|": "vert", r"\|": "Vert", "<": "angle", ">": "angle"}.get(self.ahead().text)
        if side and kind:
            return (self.pending.pop()._replace(text=f"\\{side}{kind}"),)
        return ()

    def argument(self) -> Nodes:
        self.skip(r"\ensuremath")
        if not self.pending:
            return ()
        if self.ahead().closer:
            return _sequence(self.pending.pop().args[0], self.depth + 1)
        self.depth += 1
        _check_depth(self.depth, self.ahead())
        bound = self.bind()
        self.depth -= 1
        return bound

    def script(self, node: Node) -> Node:
        """A script, taking in what its author meant to raise where TeX would take one token."""
        length = self.meant_length()
        is_open_ended = length > 1 and self.ahead().text == "-" and self.ahead(1).text != "("
        if is_open_ended and self.ahead(length).name:  # As in e^-2x.
            problem = f"it is unclear how far {node.text} reaches: write {node.text}{{...}}"
            return node._replace(fault=problem)
        if length > 1 or self.ahead().fault:
            meant = [self.pending.pop() for _ in range(length)]
            inside = _brackets(_Binder(meant, self.depth + 1).nodes(), self.depth + 1)
            if len(inside) == 1 and inside[0].closer == ")":
                inside = inside[0].args[0]
            spelling = f"{node.text}{{{source(inside)}}}"
            fault = f"TeX takes only one character after {node.text}: write {spelling}"
            return node._replace(args=(inside,), fault=fault)
        return node._replace(args=(self.argument(),))

    def meant_length(self) -> int:
        start = int(self.ahead().text == "-" and len(self.pending) > 1)
        if self.ahead(start).text == "(":
            _check_depth(self.depth, self.ahead())
            level = 0
            for length, node in enumerate(reversed(self.pending), 1):
                level += (node.text == "(") - (node.text == ")")
                if level == 0 and length > start:
                    return length
        if not is_digit(self.ahead(start)):
            return start + 1 if self.ahead(start).name else 1
        end = start + 1
        while not (node := self.ahead(end)).spaced and (
            is_digit(node) or (node.text == "." and is_digit(self.ahead(end + 1)))
        ):
            end += 1
        return end

    def lettering(self, node: Node) -> Nodes:
        """Upright letters: a function, a name, or prose."""
        content = _inside(self.pending.pop())
        tokens = tuple(_flat(content))
        typed = "".join(token.text for token in tokens).replace(r"\_", "_")
        if node.text == r"\mathrm":
            typed = typed.strip()
        if node.text == r"\text" and re.fullmatch(r"\$[^$]+\$", typed):
            inside = _sequence(content[1:-1], self.depth + 1)
            if not any(part.text in (*LATEX_SIGNS, r"\in") for part in inside):
                return (Node("{", node.at, (inside,), "}"),)
        if typed == "d" or (typed == "W" and node.text == r"\mathrm"):
            return (Node(r"\lambertw" if typed == "W" else r"\differential", node.at),)
        if typed in ("Phi", r"\Phi") and node.text == r"\mathrm":
            return (node._replace(args=((Node(r"\Phi", node.at),),), name="Phi"),)
        is_prose = node.text != r"\mathrm" and typed in words.FOREIGN_WORDS and typed.islower()
        if _NAME.fullmatch(typed) and node.text in (r"\mathrm", r"\text") and not is_prose:
            return (_word(typed, node),)
        if node.text == r"\mathrm" and not re.search("[A-Za-z]{3}", re.sub(r"\\\w+", "", typed)):
            return self.group(Node("{", node.at, (content,), "}"), is_argument=False)
        return (Node(node.text if node.text in words.PROSE else r"\text", node.at, (tokens,)),)

    def command(self, node: Node) -> Nodes:
        degree: list[Node] = []
        if node.text == r"\sqrt" and self.skip("["):
            while self.pending and not self.skip("]"):
                degree += self.argument()
        args, fault = [], ""
        for _ in range(words.ARITIES[node.text]):
            is_bare = is_digit(self.ahead())
            fault = fault or self.ahead().fault
            args.append(self.argument())
        if fault or (is_bare and is_digit(self.ahead()) and not self.ahead().spaced):
            fault = f"{node.text} takes one character unless there are braces: add them"
        if node.text in (r"\underbrace", r"\overbrace"):
            if self.skip("_") or self.skip("^"):
                self.argument()
            return (Node("{", node.at, (args[0],), "}"),)
        if node.text == r"\overset" and len(args[1]) == 1 and args[1][0].text in LATEX_SIGNS:
            sign = args[1][0]
            is_definition = sign.text == "==" and _DEFINING.search(source(args[0]))
            return (sign._replace(text=":=" if is_definition else sign.text, args=(args[0],)),)
        if node.text in (r"\mathbf", r"\mathbb") and source(args[0]) in (r"\Pr", r"\Var", r"\Cov"):
            return args[0]
        if node.text in words.SUFFIXES and args[0] and args[0][0].name:
            letter, *scripts = args[0]
            if all(script.text in ("_", "'") for script in scripts):
                name = f"{letter.name}_{words.SUFFIXES[node.text]}"
                return (node._replace(args=((letter,),), name=name), *scripts)
        if degree:
            args.append(_brackets(degree, self.depth + 1))
        return (node._replace(args=tuple(args), fault=fault),)


def _brackets(nodes: Sequence[Node], depth: int) -> Nodes:
    levels: list[list[Node]] = [[]]
    for node in nodes:
        # In E[X \lvert Y], the bar opens nothing.
        if len(levels) > 2 and levels[-1][0].text == r"\lvert" and node.text in (")", "]", r"\}"):
            levels[-2:] = [levels[-2] + levels[-1]]
        opener = levels[-1][0].text if len(levels) > 1 else ""
        is_interval = opener in ("(", "[") and node.text in (")", "]")
        if node.text in words.BRACKETS and not node.closer:
            _check_depth(depth + len(levels), node)
            levels.append([node])
        elif node.text in _CLOSERS and (words.BRACKETS.get(opener) == node.text or is_interval):
            first, *inside = levels.pop()
            levels[-1].append(first._replace(args=(tuple(inside),), closer=node.text))
        else:
            levels[-1].append(node)
    return tuple(node for level in levels for node in level)
