"""The examples of the README and the manual print what they say, and their links lead somewhere.

A page's `pycon` and `console` blocks run in order, in one folder that starts with a copy of
examples/ and tests/cases/, as a clone has them. `...` stands for any text. A console block may use
`pacsym`, `cat FILE` and `echo $?`.
"""

import doctest
import io
import re
import shlex
import shutil
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from pacsym.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    return [token for token in tokens(page) if token.info in ("pycon", "console")]


def run_python(block, names, page):
    test = doctest.DocTestParser().get_doctest(
        block.content, names, page.name, str(page), block.map[0] + 1
    )
    report = []
    doctest.DocTestRunner(optionflags=OPTIONS).run(test, out=report.append, clear_globs=False)
    names.update(test.globs)
    assert test.examples and not report, "".join(report)


def run_console(block, page):
    before, *parts = COMMAND.split(block.content)
    assert not before, "a console block starts with `$ `"
    code = None
    for command, shown in zip(parts[::2], parts[1::2], strict=True):
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            match shlex.split(command.replace("\\\n", ""), comments=True):
                case ["pacsym", *arguments]:
                    code = main(arguments)
                case ["echo", "$?"]:
                    print(code)
                case ["cat", name]:
                    print(Path(name).read_text(encoding="utf-8"))
                case _:
                    pytest.fail(f"{page.name}: this test cannot run `{command}`")
        printed = output.getvalue()
        assert doctest.OutputChecker().check_output(shown, printed, OPTIONS), (
            f"{page.name}: `{command}` prints\n{printed}"
        )


def marked(page):
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name == "proofs.md"))


@pytest.mark.parametrize("page", list(map(marked, filter(examples, PAGES))))
def test_examples(page, tmp_path, monkeypatch):
    for folder in ("examples", "tests/cases"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for block in examples(page):
        if block.info == "pycon":
            run_python(block, names, page)
        else:
            run_console(block, page)


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    return [unquote(target) for target in targets if target and "://" not in target]


def anchors(page):
    parsed = tokens(page)
    titles = [parsed[i + 1].content for i, it in enumerate(parsed) if it.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor and target.suffix == ".md":
            assert anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in linked] == []
