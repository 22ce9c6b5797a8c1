"""The course and the manual as `make site` builds them, with every other host out of reach."""

import re
import tomllib
from pathlib import Path
from urllib.parse import quote, unquote

import pytest
from playwright.sync_api import expect

from benchmarks.support.visiting import SITE

ROOT = Path(__file__).parents[2]
SOURCES = [
    path.relative_to(ROOT)
    for pattern in ("README.md", "docs/*.md", "docs/site/*.rst", "notebooks/*.ipynb")
    for path in sorted(ROOT.glob(pattern))
]
PAGES = [source.with_suffix(".html").as_posix() for source in SOURCES]
THEOREMS = tomllib.loads((ROOT / "docs" / "site" / "theorems.toml").read_text(encoding="utf-8"))
# As people type them, and not as theorems.toml has them.
LOOSE_NAMES = {
    "sauer": "growth-and-sauer",
    "Sauer’s theorem": "growth-and-sauer",
    "sauer lemma": "growth-and-sauer",
    "occam razor": "occam",
    "Hoeffding": "agnostic",
    "hoeffding bound": "agnostic",
    "perceptron": "delta-rule",
    "fundamental theorem": "main-theorem",
    "set cover": "set-cover",
    "decision list": "decision-lists",
    "lower bounds": "lower-bounds",
}
PHONE = {"width": 375, "height": 740}

pytestmark = pytest.mark.usefixtures("faults")


@pytest.fixture(scope="module")
def page(context):
    page = context.new_page()
    page.set_viewport_size(PHONE)
    return page


@pytest.mark.parametrize("address", PAGES)
def test_a_page_is_typeset_and_fits_a_phone(page, address):
    page.goto(address)
    if page.locator(".math").count():
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)")
        assert page.evaluate("[...document.fonts].some(font => font.status === 'loaded')")
    assert page.locator(".math:not(:has(mjx-container))").all_inner_texts() == []
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").all_inner_texts() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_every_image_is_described():
    images = [
        (address, image)
        for address in PAGES
        for image in re.findall(r"<img\b[^>]*>", (SITE / address).read_text(encoding="utf-8"))
    ]
    assert len(images) > 20
    # Without alt text, Sphinx writes the file's name.
    is_described = re.compile(r'alt="(\S+ ){5}').search
    assert [address for address, image in images if not is_described(image)] == []


def test_every_link_within_the_site_leads_to_a_file():
    for address in [*PAGES, "index.html", "try/index.html"]:
        path = SITE / address
        for link in re.findall(
            r'<a\b[^>]* href="([^"#?:]+)["#?]', path.read_text(encoding="utf-8")
        ):
            assert (path.parent / unquote(link)).exists(), f"{address}: {link}"


def test_a_theorem_s_name_finds_its_notebook_first(page):
    wanted = {name: notebook for notebook, names in THEOREMS.items() for name in names}
    found = {}
    for name in wanted | LOOSE_NAMES:
        page.goto(f"search.html?q={quote(name)}")
        first = page.locator("ul.search a").first.get_attribute("href")
        found[name] = re.sub(r"^notebooks/\d+-|\.html.*", "", first)
    assert found == wanted | LOOSE_NAMES


def test_a_search_for_an_option_still_finds_the_manual(page):
    page.goto("search.html?q=annotations")
    expect(page.locator("ul.search a").first).to_have_attribute("href", re.compile("^docs/audit"))


@pytest.mark.parametrize("address", ["index.html", PAGES[-1]])
def test_the_site_leads_to_the_page_that_runs_pacsym(page, address, photograph):
    page.emulate_media(color_scheme="dark")
    page.goto(address)
    photograph(page, f"site-{Path(address).stem}")
    page.get_by_role("link", name="Try pacsym in your browser").click()
    expect(page).to_have_title("Try pacsym")
