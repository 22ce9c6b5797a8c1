"""`make site`. The source folder is the repository, so links work here as they do in a checkout."""

import json
import re
import shutil
import tomllib
from importlib.metadata import version as installed_version
from pathlib import Path

from docutils import nodes

project = html_title = "pacsym"
release = installed_version("pacsym")
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx_copybutton"]
root_doc = "README"
include_patterns = ["README.md", "docs/*.md", "docs/site/*.rst", "notebooks/*.ipynb"]

myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"  # `make test` checks the stored outputs.
nb_render_markdown_format = "myst"
# The version that JupyterLab has. tools/build_page.py puts it in _static.
mathjax_path = "mathjax/tex-mml-chtml.js"

default_role = "literal"
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True

html_theme = "furo"
html_static_path = ["site/style.css", "site/search.js"]
html_css_files = ["style.css"]
html_show_copyright = html_copy_source = False
copybutton_exclude = ".linenos, .gp, .go"

THEOREMS = tomllib.loads((Path(__file__).parent / "site" / "theorems.toml").read_text("utf-8"))
KINDS_OF_THEOREM = ["theorem", "lemma", "inequality", "bound"]


def adapt_source(app, name, source):
    if name.startswith("notebooks/"):
        # Jupyter keeps a heading's capitals in its anchor, and MyST does not.
        source[0] = re.sub(r"(?<=#)[\w-]+(?=\))", lambda anchor: anchor[0].lower(), source[0])
        # These cells hold sliders, which need a running kernel.
        notebook = json.loads(source[0].replace('"nbval-ignore-output"', '"remove-output"'))
        for metadata in (cell["metadata"] for cell in notebook["cells"]):
            if "alt" in metadata:  # Where nbconvert looks for a figure's description too.
                metadata["mystnb"] = {"image": {"alt": metadata["alt"]}}
        source[0] = json.dumps(notebook)
    if name == root_doc:
        source[0] += (Path(app.confdir) / "site" / "contents.md").read_text(encoding="utf-8")


def theorems_in(page):
    return THEOREMS.get(re.sub(r"^notebooks/\d+-", "", page), [])


def add_keywords(app, tree):
    if names := theorems_in(app.env.docname):
        words = [*re.findall(r"\w+", " ".join(names)), *KINDS_OF_THEOREM]
        tree.insert(0, nodes.meta(name="keywords", content=", ".join(dict.fromkeys(words))))


def adapt_page(app, page, template, context, tree):
    address = context["pathto"]("try/index.html", resource=True)
    context["theme_announcement"] = f'<a href="{address}">Try pacsym in your browser</a>'
    if page == "search":
        names = {name: theorems_in(name) for name in sorted(app.env.found_docs)}
        data = json.dumps({"names": names, "kinds": KINDS_OF_THEOREM})
        app.add_js_file(None, body=f"const THEOREMS = {data};")
        app.add_js_file("search.js")


def escape_formulas(app, what, name, item, options, lines):
    """In our docstrings `|w|` and `a*b` are mathematics, not markup."""
    is_example = False
    for index, line in enumerate(lines):
        is_example = line.lstrip().startswith(">>>") or (is_example and bool(line))
        if not is_example:
            lines[index] = re.sub(r"`[^`]*`|[|*]", as_literal, line)


def as_literal(part):
    """Only double backticks keep a backslash."""
    return f"`{part[0]}`" if part[0][0] == "`" else rf"\{part[0]}"


def add_front_page(app, error):
    if not error:
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app):
    app.connect("source-read", adapt_source)
    app.connect("doctree-read", add_keywords)
    app.connect("html-page-context", adapt_page)
    app.connect("autodoc-process-docstring", escape_formulas)
    app.connect("build-finished", add_front_page)
