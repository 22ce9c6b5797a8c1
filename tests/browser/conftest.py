"""`make test-browser`. Screenshots go to build/screenshots."""

import pytest
from playwright.sync_api import expect

from benchmarks.support.visiting import SITE, chromium, served_site

PATIENCE_MS = 120_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def site():
    with served_site() as server:
        yield server


@pytest.fixture(scope="module")
def context(browser, site):
    context = browser.new_context(base_url=site.url)
    context.set_default_timeout(PATIENCE_MS)
    yield context
    context.close()


@pytest.fixture
def faults(context, site):
    """Fails the test after a request to another host, a missing file or an error in a script."""
    found, first = [], len(site.requests)

    def note_request(request):
        if not request.url.startswith((site.url, "blob:", "data:")):
            found.append(request.url)

    def note_refusal(message):
        if "Content Security Policy" in message.text:
            found.append(message.text)

    listeners = {
        "request": note_request,
        "console": note_refusal,
        "weberror": lambda error: found.append(str(error.error)),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    yield
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    missing = [path for _, path, code in site.requests[first:] if code >= 400]
    assert found + [path for path in missing if path != "/favicon.ico"] == []


@pytest.fixture
def photograph():
    def take(page, name):
        page.screenshot(path=SITE.parent / "screenshots" / f"{name}.png", full_page=True)

    return take
