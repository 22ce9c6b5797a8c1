"""try/index.html: pacsym itself, in the browser. One page serves most tests, as it does a user."""

import json
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from benchmarks.support.visiting import SITE
from pacsym import verify
from pacsym.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLES = json.loads((ROOT / "web" / "examples.json").read_bytes())
# The search spends its whole budget on this, which takes seconds.
HARD = "sum(1/i^2, i, 1, n)*sum(i^(1/3), i, 1, n) <= 2*n^(4/3) + sum(log(i)/i^3, i, 1, n)^n"
MARKUP = '<img src=x onerror="window.attacked=1"><script>window.attacked=1</script>[a](//b.invalid)'

pytestmark = pytest.mark.usefixtures("faults")


@pytest.fixture(scope="module")
def shared_page(context):
    page = context.new_page()
    page.goto("try/index.html")
    return page


@pytest.fixture
def page(shared_page):
    shared_page.set_viewport_size({"width": 1100, "height": 900})
    shared_page.emulate_media(color_scheme="light")
    return shared_page


def open_form(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name.capitalize()).click()
    expect(page.locator(f"#{name}")).to_be_visible()
    return page.locator(f"#{name}")


def finished(page):
    expect(page.locator("#output")).to_have_attribute("aria-busy", "false")
    return page.locator("#result")


def begin_check(page, claim, given="", integers="", timeout="100"):
    form = open_form(page, "check")
    fields = {"claim": claim, "given": given, "integers": integers, "timeout": timeout}
    for name, value in fields.items():
        form.locator(f"[name={name}]").fill(value)
    form.get_by_role("button", name="Check", exact=True).click()


def check(page, *fields, **more):
    begin_check(page, *fields, **more)
    return finished(page)


def click_example(page, name, title):
    open_form(page, name).get_by_role("button", name=title).click()
    return finished(page)


def transcript(result):
    return result.locator("pre").last.text_content()


def report(page):
    body = finished(page).frame_locator("iframe").locator("body")
    expect(body.get_by_role("heading").first).to_be_visible()
    return body


def empty_audit_form(page):
    form = open_form(page, "audit")
    form.locator("#pasted").fill("")
    while form.locator("#files button").count():
        form.locator("#files button").first.click()
    return form


@pytest.mark.parametrize(
    ("name", "example"),
    [pytest.param(name, e, id=e["title"]) for name, some in EXAMPLES.items() for e in some],
)
def test_an_example_gives_its_answer(page, name, example):
    result = click_example(page, name, example["title"])
    status, text = result.get_attribute("data-status"), transcript(result)
    assert status != "error", text
    if name == "check":
        assert status == example["expect"], text
    else:
        assert example["expect"] in text and "not proved" not in text, text
    if name == "bounds":
        assert result.locator(".answer table").count()
    elif name != "audit":
        assert result.locator(".answer mjx-container").count()
    faulty = ".math:not(:has(mjx-container)), mjx-merror, mjx-mtext[style*='red']"
    assert result.locator(faulty).all_inner_texts() == []


def test_the_downloaded_certificate_is_accepted_outside_the_browser(page):
    result = check(page, "n^2 <= 2^n", "n >= 4", "n")
    expect(result.locator(".proof mjx-container").first).to_be_visible()
    with page.expect_download() as download:
        result.get_by_role("link", name="Download the certificate").click()
    verdict = verify(download.value.path()).to_json()
    assert [verdict[key] for key in ("status", "claim", "given", "integers")] == [
        "proved",
        "n^2 <= 2^n",
        ["n >= 4"],
        ["n"],
    ]


def test_a_false_claim_gets_its_counterexample_and_repair(page):
    result = check(page, r"\ln(1+x) \ge x - x^2/2", r"|x| \le 1/2")
    expect(result.locator(".answer")).to_contain_text(re.compile("counterexample.*repair", re.S))
    assert "x = -1/2" in transcript(result) and "holds if x >= 0" in transcript(result)
    assert not result.locator("a[download]").count()


def test_a_link_reproduces_the_claim(page, context):
    wanted = transcript(check(page, r"-x \le x^2 + 1/4 + 5\%", "x != 1\n-x < 3"))
    with context.new_page() as other:
        other.goto(page.url)
        expect(other.locator("#result")).to_have_attribute("data-status", re.compile("."))
        assert transcript(other.locator("#result")).replace("=30", "=100") == wanted


@pytest.mark.parametrize(
    "claim",
    ["1 + <= x", r"\ln 2n \le n", "1e5000 > 0", "--help", "--file=-", "(" * 500 + "x", MARKUP],
    ids=lambda claim: claim[:12],
)
def test_bad_input_gets_the_message_of_the_command_line(page, claim, capsys):
    assert main(["check", "--", claim]) == 2
    assert check(page, claim).locator(".error").text_content() == capsys.readouterr().err.rstrip()


def test_the_deepest_claim_that_is_read_does_not_overflow_the_stack(page):
    deep = "abs(1 + " * 55 + "x" + ")" * 55
    assert check(page, f"{deep} >= 0", timeout="5").get_attribute("data-status") in (
        "proved",
        "unknown",
    )
    assert check(page, "*".join(["x/y"] * 95) + " > 0").get_attribute("data-status") != "error"


def test_text_from_a_link_stays_text(page):
    fields = {"claim": MARKUP, "given": MARKUP, "timeout": "inf", "certificate": "/x"}
    page.goto(f"try/index.html#check?{urlencode(fields)}")
    expect(page.get_by_label("Claim", exact=True)).to_have_value(MARKUP)
    expect(finished(page)).to_contain_text("<img")
    assert not page.locator("#result :is(img, script, a)").count()
    assert page.locator("#check [name=timeout]").input_value() != "inf"
    assert page.evaluate("window.attacked") is None


def test_the_time_limit_gives_unknown_and_the_next_check_works(page):
    result = check(page, HARD, "n >= 1", "n", timeout="0.05")
    assert result.get_attribute("data-status") == "unknown"
    assert "the time limit of 0.05 s was reached" in transcript(result)
    assert check(page, "x^2 + 1 >= 2*x").get_attribute("data-status") == "proved"


def test_stop_ends_the_work_and_the_next_check_works(page):
    check(page, "1 < 2")
    with page.workers[-1].expect_event("close"):
        begin_check(page, HARD, "n >= 1", "n")
        page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("status")).to_have_text("Stopped.")
    assert check(page, "x^2 + 1 > 2*x").get_attribute("data-status") == "refuted"


def test_several_files_are_audited_with_progress_and_are_not_sent(page, site):
    form, first = empty_audit_form(page), len(site.requests)
    files = {
        "main.tex": rb"\newcommand{\sq}[1]{#1^2}\begin{document}\input{part}\end{document}",
        "part.tex": rb"For $m \ge 1$, $\sq{(2m)} = 2m^2 \le 2m^3$.",
        "-été.md": r"For $y > 0$, $\ln y \le y - 1$.".encode("utf-16"),
    }
    with page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="Choose files").click()
    chooser.value.set_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
    page.evaluate("""window.counts = []; new MutationObserver(() => counts.push(count.textContent))
        .observe(document.getElementById("count"), {childList: true})""")
    form.get_by_role("button", name="Audit", exact=True).click()
    for words in ("1 refuted", "2 proved", "part.tex", "-été.md"):
        assert words in report(page).inner_text()
    assert any(re.fullmatch(r"step \d+ of \d+", count) for count in page.evaluate("counts"))
    assert page.url.endswith("#audit")
    for method, path, _ in site.requests[first:]:
        assert method == "GET" and (SITE.parent / path[1:]).is_file()


def test_a_folder_is_audited_with_its_includes(page, tmp_path):
    (tmp_path / "course" / "weeks").mkdir(parents=True)
    (tmp_path / "course" / "main.tex").write_text(r"\def\two{2}\input{weeks/one}")
    (tmp_path / "course" / "weeks" / "one.tex").write_text(
        r"For $m \ge 1$, $(\two m)^2 = 2m^2 \le 2m^3$."
    )
    form = empty_audit_form(page)
    form.locator("#folder-input").set_input_files(tmp_path / "course")
    form.get_by_role("button", name="Audit", exact=True).click()
    for words in ("1 refuted", "course/weeks/one.tex"):
        assert words in report(page).inner_text()


def test_a_dropped_document_is_audited_and_stays_text(page):
    empty_audit_form(page)
    open_form(page, "check")
    text = rf"$$1 + 1 = 3 \text{{{MARKUP}}}$$ {MARKUP} $2 + 2 = 5$ $\href{{//b.invalid}}{{x}} = 1$"
    page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "<img src=x>.md"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        text,
    )
    expect(report(page)).to_contain_text("<img src=x>.md")
    assert not report(page).locator("img, script, a[href*=invalid]").count()
    assert not page.locator("img").count() and page.evaluate("window.attacked") is None


def test_a_link_within_the_report_leads_to_its_place(page):
    click_example(page, "audit", EXAMPLES["audit"][0]["title"])
    report(page).get_by_role("link", name="1 refuted").first.click()
    expect(report(page).locator(":target")).to_be_in_viewport()
    assert page.url.endswith("#audit")


@pytest.mark.parametrize("kind", ["LaTeX", "Markdown", "HTML", "plain text"])
def test_pasted_notes_are_audited(page, kind):
    form = empty_audit_form(page)
    form.get_by_label("Or paste them").fill(r"For $m \ge 1$, $(2m)^2 = 2m^2 \le 2m^3$.")
    form.get_by_label("Pasted text is").select_option(label=kind)
    form.get_by_role("button", name="Audit", exact=True).click()
    assert "1 refuted" in report(page).inner_text()


def test_an_audit_of_nothing_says_so(page):
    empty_audit_form(page).get_by_role("button", name="Audit", exact=True).click()
    expect(finished(page)).to_contain_text("Choose, drop or paste some notes first.")


def test_the_keyboard_is_enough(page):
    open_form(page, "solve")
    page.get_by_role("link", name="Course and manual").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#check")).to_be_visible()
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.name") == "claim":
            break
    for text in ("sqrt(y) <= y", "y >= 1", "y"):
        page.keyboard.press("Control+A")
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Control+Enter")
    assert finished(page).get_attribute("data-status") == "proved"
    controls = page.locator("input:not([type=hidden], [hidden]), textarea, select")
    assert controls.evaluate_all("all => all.every(control => control.labels.length)")


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_fits_a_phone_in_the_dark(page, name, photograph):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    click_example(page, name, EXAMPLES[name][0]["title"])
    photograph(page, f"try-{name}")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    colours = page.evaluate("(s => [s.backgroundColor, s.color])(getComputedStyle(document.body))")
    paper, ink = (int(re.findall(r"\d+", colour)[1]) for colour in colours)
    assert paper < 50 and ink > 200


def test_a_worker_that_overruns_its_limit_is_replaced(browser, site):
    with browser.new_context(base_url=site.url) as context:
        page = context.new_page()
        page.clock.install()
        page.goto("try/index.html")
        expect(page.get_by_role("status")).to_have_text("Ready.")
        with page.workers[0].expect_event("close"):
            begin_check(page, HARD, "n >= 1", "n", timeout="1000")
            # Only the page's clock jumps, as if Python were inside one long call.
            while page.locator("#stop").is_visible():
                page.clock.fast_forward(2_000_000)
        expect(page.get_by_role("status")).to_contain_text("Unknown: the time limit")


def test_a_failed_download_is_reported_and_the_next_check_tries_again(browser, site):
    with browser.new_context(base_url=site.url) as context:
        context.route("**/libraries.json", lambda route: route.fulfill(status=503))
        page = context.new_page()
        page.goto("try/index.html")
        expect(page.get_by_role("alert")).to_contain_text("could not start: libraries.json: 503")
        context.unroute("**/libraries.json")
        assert check(page, "1 < 2").get_attribute("data-status") == "proved"


def test_opened_as_a_file_it_says_how_to_serve_it(browser):
    with browser.new_page() as page:
        page.goto((SITE / "try" / "index.html").as_uri())
        expect(page.get_by_role("status")).to_contain_text("make serve")
