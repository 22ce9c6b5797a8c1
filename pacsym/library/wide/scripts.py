"""The outline of a proof, and the files that hold lemmas with their outlines.

A line is a word and its text, and the lines indented under it are its own proof.
`docs/library.md` describes each word.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field


@dataclass
class Line:
    word: str
    text: str = ""
    block: list[Line] = field(default_factory=list)

    def texts(self, word: str) -> list[str]:
        """What the lines of this block with that word say, split at semicolons."""
        lines = (line.text for line in self.block if line.word == word)
        return [part.strip() for text in lines for part in text.split(";") if part.strip()]


def read_lines(text: str) -> list[Line]:
    """A line that starts with `#` is a comment. One that starts with `..` continues the last."""
    root = Line("")
    path = [(-1, root)]
    for written in text.splitlines():
        word, _, rest = written.strip().partition(" ")
        if word == "..":
            path[-1][1].text += f" {rest.strip()}"
        elif word and not word.startswith("#"):
            depth = len(written) - len(written.lstrip())
            path = [(indent, line) for indent, line in path if indent < depth]
            path[-1][1].block.append(line := Line(word, rest.strip()))
            path.append((depth, line))
    return root.block


def title_of(name: str) -> str:
    """A lemma's name as it stands in a sentence."""
    if name[:1].isupper():
        return f"the {name}" if re.match(r"[A-Za-z-]+ (bound|series|integral|ineq)", name) else name
    is_noun = (
        name.endswith(("bound", "inequality", "series", "theorem", "rule")) and name.count(" ") < 3
    )
    return f"the {name}" if is_noun else f'the lemma "{name}"'
